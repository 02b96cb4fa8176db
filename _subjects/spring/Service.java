import jakarta.servlet.Filter;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Profile;
import org.springframework.core.annotation.Order;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.servlet.HandlerInterceptor;
import org.springframework.web.servlet.config.annotation.InterceptorRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/** The scenario service: two filters, and an interceptor for the group's paths. */
@Configuration(proxyBeanMethods = false)
@Profile("service")
@Import({Shop.class, Service.Health.class})
class Service implements WebMvcConfigurer {
  @RestController
  @Profile("service")
  record Health() {
    @GetMapping({"/health", "/api/v1/status", "/api/v10/status"})
    String ok() {
      return "ok";
    }
  }

  @Bean
  @Order(1)
  Filter recover() {
    return (request, response, chain) -> {
      try {
        chain.doFilter(request, response);
      } catch (ServletException cause) {
        ((HttpServletResponse) response).setStatus(HttpServletResponse.SC_INTERNAL_SERVER_ERROR);
        response.getOutputStream().print("recovered");
      }
    };
  }

  @Bean
  @Order(2)
  Filter copyRequestId() {
    return (request, response, chain) -> {
      var id = ((HttpServletRequest) request).getHeader("X-Request-Id");
      ((HttpServletResponse) response).setHeader("X-Request-Id", id);
      chain.doFilter(request, response);
    };
  }

  @Override
  public void addInterceptors(InterceptorRegistry registry) {
    registry.addInterceptor(new HandlerInterceptor() {
      @Override
      public boolean preHandle(HttpServletRequest request, HttpServletResponse response, Object handler) {
        var authorized = "Bearer routebench-token".equals(request.getHeader("Authorization"));
        if (!authorized) {
          response.setStatus(HttpServletResponse.SC_UNAUTHORIZED);
        }
        return authorized;
      }
    }).addPathPatterns("/api/v1/**");
  }
}
