import com.fasterxml.jackson.databind.ObjectMapper;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/** The scenario api: the table in ROUTES. */
final class Api {
  record Entry(String method, String path, List<String> params) {}

  private Api() {}

  private static Entry[] table() {
    try {
      return new ObjectMapper().readValue(new File(System.getenv("ROUTES")), Entry[].class);
    } catch (IOException cause) {
      throw new UncheckedIOException(cause);
    }
  }

  private static void answer(Context context, int index, Entry entry) {
    var text = new StringBuilder().append(index);
    for (var name : entry.params()) {
      text.append(' ').append(context.pathParam(name));
    }
    context.result(text.toString());
  }

  static void register(RoutesConfig routes) {
    var table = table();
    var refused = false;
    for (var i = 0; i < table.length; i++) {
      var index = i;
      var entry = table[i];
      try {
        var method = HandlerType.findOrCreate(entry.method());
        routes.addHttpHandler(method, entry.path(), context -> answer(context, index, entry));
      } catch (RuntimeException cause) {
        System.out.println("refused " + index + ": " + cause.getMessage());
        refused = true;
      }
    }
    if (refused) {
      System.exit(1);
    }
  }
}
