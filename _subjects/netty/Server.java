import com.fasterxml.jackson.databind.ObjectMapper;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOption;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.codec.DateFormatter;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Date;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Netty's HTTP codec, with no router. */
public final class Server extends SimpleChannelInboundHandler<HttpObject> {
  private static final String SCENARIO = System.getenv("SCENARIO");
  private static final long DELAY_MS = Long.parseLong(System.getenv("DELAY_MS"));
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final byte[] LARGE = SCENARIO.equals("large") ? digits() : null;

  // Netty sends no Date. Like servers that do, this one formats it once a second.
  private static volatile String date = DateFormatter.format(new Date());

  record Greeting(String message) {}

  private Server() {}

  private static byte[] digits() {
    return IntStream.range(0, 20_000).mapToObj(number -> String.format(Locale.ROOT, "%05d", number))
        .collect(Collectors.joining()).getBytes(StandardCharsets.UTF_8);
  }

  @Override
  protected void channelRead0(ChannelHandlerContext context, HttpObject part) throws IOException {
    if (!(part instanceof HttpRequest request)) {
      return;
    }
    var path = new QueryStringDecoder(request.uri()).path();
    if (SCENARIO.equals("hello") && path.equals("/")) {
      hello(context, request);
    } else if (SCENARIO.equals("json") && path.length() > 1 && path.lastIndexOf('/') == 0) {
      var body = JSON.writeValueAsBytes(new Greeting("Olá " + path.substring(1) + "!!!"));
      answer(context, request, HttpResponseStatus.OK, "application/json", body);
    } else if (LARGE != null && path.equals("/large")) {
      answer(context, request, HttpResponseStatus.OK, "text/plain", LARGE);
    } else if (!SCENARIO.equals("delay") || !path.equals("/rest/hello")) {
      answer(context, request, HttpResponseStatus.NOT_FOUND, "text/plain", new byte[0]);
    } else if (DELAY_MS == 0) {
      hello(context, request);
    } else {
      context.executor().schedule(() -> {
        hello(context, request);
        context.flush();
      }, DELAY_MS, TimeUnit.MILLISECONDS);
    }
  }

  @Override
  public void channelReadComplete(ChannelHandlerContext context) {
    context.flush();
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    context.close();
  }

  private static void hello(ChannelHandlerContext context, HttpRequest request) {
    answer(context, request, HttpResponseStatus.OK, "text/plain", "Hello World".getBytes(StandardCharsets.UTF_8));
  }

  private static void answer(
      ChannelHandlerContext context, HttpRequest request, HttpResponseStatus status, String type, byte[] body) {
    var response = new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, status, Unpooled.wrappedBuffer(body));
    response.headers()
        .set(HttpHeaderNames.CONTENT_TYPE, type)
        .setInt(HttpHeaderNames.CONTENT_LENGTH, body.length)
        .set(HttpHeaderNames.DATE, date);
    var keepAlive = HttpUtil.isKeepAlive(request);
    HttpUtil.setKeepAlive(response.headers(), request.protocolVersion(), keepAlive);
    var written = context.write(response);
    if (!keepAlive) {
      written.addListener(ChannelFutureListener.CLOSE);
    }
  }

  /** Serves the scenario until the process is stopped. */
  public static void main(String[] args) throws InterruptedException, IOException {
    var epoll = Epoll.isAvailable();
    var loops = new MultiThreadIoEventLoopGroup(
        Integer.parseInt(System.getenv("WORKERS")), epoll ? EpollIoHandler.newFactory() : NioIoHandler.newFactory());
    loops.scheduleAtFixedRate(() -> date = DateFormatter.format(new Date()), 1, 1, TimeUnit.SECONDS);
    try {
      new ServerBootstrap()
          .group(loops)
          .channel(epoll ? EpollServerSocketChannel.class : NioServerSocketChannel.class)
          .option(ChannelOption.SO_BACKLOG, 65535)
          .childHandler(new Protocol(Server::new))
          .bind(System.getenv("HOST"), Integer.parseInt(System.getenv("PORT")))
          .sync().channel().closeFuture().sync();
    } finally {
      loops.shutdownGracefully();
    }
  }
}
