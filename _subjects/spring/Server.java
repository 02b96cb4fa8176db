import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Profile;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.json.JsonMapper;

/** Spring Boot with Spring MVC. The scenario is the active profile. */
@SpringBootConfiguration(proxyBeanMethods = false)
@EnableAutoConfiguration
@Import({Server.Hello.class, Server.Json.class, Server.Delay.class, Server.Large.class, Api.class, Service.class})
public final class Server {
  record Greeting(String message) {}

  @RestController
  @Profile("hello")
  record Hello() {
    @GetMapping("/")
    String hello() {
      return "Hello World";
    }
  }

  @RestController
  @Profile("json")
  record Json(JsonMapper json) {
    // Given the record itself, Spring would send chunks and no Content-Length.
    @GetMapping(path = "/{name}", produces = MediaType.APPLICATION_JSON_VALUE)
    byte[] greet(@PathVariable("name") String name) {
      return json.writeValueAsBytes(new Greeting("Olá " + name + "!!!"));
    }
  }

  @RestController
  @Profile("delay")
  record Delay(@Value("${DELAY_MS}") long milliseconds) {
    @GetMapping("/rest/hello")
    String hello() throws InterruptedException {
      if (milliseconds > 0) {
        Thread.sleep(milliseconds);
      }
      return "Hello World";
    }
  }

  @RestController
  @Profile("large")
  static final class Large {
    private final byte[] digits = IntStream.range(0, 20_000)
        .mapToObj(number -> String.format(Locale.ROOT, "%05d", number))
        .collect(Collectors.joining()).getBytes(StandardCharsets.UTF_8);

    @GetMapping(path = "/large", produces = MediaType.TEXT_PLAIN_VALUE)
    byte[] large() {
      return digits;
    }
  }

  private Server() {}

  /** Serves the scenario until the process is stopped. */
  public static void main(String[] args) {
    SpringApplication.run(Server.class, args);
  }
}
