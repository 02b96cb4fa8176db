import java.io.File;
import java.util.List;
import java.util.Map;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.context.annotation.Profile;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMethod;
import org.springframework.web.bind.annotation.ResponseBody;
import org.springframework.web.servlet.mvc.method.RequestMappingInfo;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerMapping;
import tools.jackson.databind.json.JsonMapper;

/** The scenario api: the table in ROUTES, as the request mappings that annotations would make. */
@Profile("api")
final class Api {
  record Entry(String method, String path, List<String> params) {}

  record Handler(int index, List<String> params) {
    @ResponseBody
    String answer(@PathVariable Map<String, String> values) {
      var text = new StringBuilder().append(index);
      for (var name : params) {
        text.append(' ').append(values.get(name));
      }
      return text.toString();
    }
  }

  Api(@Qualifier("requestMappingHandlerMapping") RequestMappingHandlerMapping mappings, JsonMapper json)
      throws NoSuchMethodException {
    var table = json.readValue(new File(System.getenv("ROUTES")), Entry[].class);
    var answer = Handler.class.getDeclaredMethod("answer", Map.class);
    var refused = false;
    for (var index = 0; index < table.length; index++) {
      var entry = table[index];
      try {
        var mapping = RequestMappingInfo.paths(entry.path())
            .methods(RequestMethod.valueOf(entry.method()))
            .options(mappings.getBuilderConfiguration());
        mappings.registerMapping(mapping.build(), new Handler(index, entry.params()), answer);
      } catch (RuntimeException cause) {
        System.out.println("refused " + index + ": " + cause.getMessage().replace('\n', ' '));
        refused = true;
      }
    }
    if (refused) {
      throw new IllegalArgumentException("Spring refuses the table");
    }
  }
}
