import io.vertx.core.Vertx;
import io.vertx.core.http.HttpMethod;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.util.List;
import java.util.function.BiConsumer;

/** The scenario api: the table in ROUTES. */
final class Api {
  private Api() {}

  private static String describe(RoutingContext context, int index, List<String> params) {
    var text = new StringBuilder().append(index);
    for (var name : params) {
      text.append(' ').append(context.pathParam(name));
    }
    return text.toString();
  }

  /** Only a regular expression can hold a literal colon. */
  private static String regex(String path) {
    var captured = path.replaceAll("(?<!\\\\):\\w+", "\\\\E([^/]+)\\\\Q").replace("*", "\\E(.*)\\Q");
    return "\\Q" + captured.replace("\\:", ":") + "\\E";
  }

  static void register(Vertx vertx, Router router, BiConsumer<RoutingContext, String> answer) {
    var table = vertx.fileSystem().readFileBlocking(System.getenv("ROUTES")).toJsonArray();
    var refused = false;
    for (var i = 0; i < table.size(); i++) {
      var index = i;
      var entry = table.getJsonObject(i);
      var params = entry.getJsonArray("params").stream().map(String.class::cast).toList();
      var method = entry.getString("method");
      var path = entry.getString("path");
      try {
        var route = path.contains("\\:")
            ? router.routeWithRegex(regex(path)).setRegexGroupsNames(params)
            : router.route(path);
        // A path also takes a final slash, so one that ends in a slash must come first.
        route.order(path.endsWith("/") ? index - table.size() : index);
        if (!method.equals("ANY")) {
          route.method(HttpMethod.valueOf(method));
        }
        route.handler(context -> answer.accept(context, describe(context, index, params)));
      } catch (RuntimeException cause) {
        System.out.println("refused " + index + ": " + cause.getMessage());
        refused = true;
      }
    }
    if (refused) {
      throw new IllegalArgumentException("Vert.x Web refuses the table");
    }
  }
}
