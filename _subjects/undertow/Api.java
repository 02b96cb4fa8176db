import com.fasterxml.jackson.databind.ObjectMapper;
import io.undertow.server.HttpServerExchange;
import io.undertow.server.RoutingHandler;
import io.undertow.util.Headers;
import io.undertow.util.PathTemplateMatch;
import java.io.File;
import java.io.IOException;
import java.util.List;

/** The scenario api: the table in ROUTES. */
final class Api {
  record Entry(String method, String path, List<String> params) {}

  private Api() {}

  private static void answer(HttpServerExchange exchange, int index, Entry entry) {
    var values = exchange.getAttachment(PathTemplateMatch.ATTACHMENT_KEY).getParameters();
    var text = new StringBuilder().append(index);
    for (var name : entry.params()) {
      text.append(' ').append(values.get(name));
    }
    exchange.getResponseHeaders().put(Headers.CONTENT_TYPE, "text/plain");
    exchange.getResponseSender().send(text.toString());
  }

  static RoutingHandler register(RoutingHandler routes) throws IOException {
    var table = new ObjectMapper().readValue(new File(System.getenv("ROUTES")), Entry[].class);
    var refused = false;
    for (var i = 0; i < table.length; i++) {
      var index = i;
      var entry = table[i];
      try {
        routes.add(entry.method(), entry.path(), exchange -> answer(exchange, index, entry));
      } catch (RuntimeException cause) {
        System.out.println("refused " + index + ": " + cause.getMessage());
        refused = true;
      }
    }
    if (refused) {
      System.exit(1);
    }
    return routes;
  }
}
