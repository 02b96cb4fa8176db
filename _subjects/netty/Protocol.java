import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelInitializer;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http2.Http2FrameCodecBuilder;
import io.netty.handler.codec.http2.Http2MultiplexHandler;
import io.netty.handler.codec.http2.Http2StreamFrameToHttpObjectCodec;
import io.netty.handler.ssl.ApplicationProtocolConfig;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import java.io.File;
import java.util.List;
import java.util.function.Supplier;
import javax.net.ssl.SSLException;

/** Puts the codecs of PROTOCOL in front of a handler of HTTP objects. */
final class Protocol extends ChannelInitializer<Channel> {
  private final String name = System.getenv().getOrDefault("PROTOCOL", "http");
  private final boolean http2 = name.startsWith("h2");
  private final Supplier<ChannelHandler> handlers;
  private final SslContext tls;

  Protocol(Supplier<ChannelHandler> handlers) throws SSLException {
    this.handlers = handlers;
    this.tls = name.equals("https") || name.equals("h2") ? tls(http2 ? "h2" : "http/1.1") : null;
  }

  private static SslContext tls(String offer) throws SSLException {
    return SslContextBuilder.forServer(new File(System.getenv("TLS_CERT")), new File(System.getenv("TLS_KEY")))
        .protocols("TLSv1.3")
        .ciphers(List.of(System.getenv("TLS_CIPHER")))
        .applicationProtocolConfig(new ApplicationProtocolConfig(
            ApplicationProtocolConfig.Protocol.ALPN,
            ApplicationProtocolConfig.SelectorFailureBehavior.NO_ADVERTISE,
            ApplicationProtocolConfig.SelectedListenerFailureBehavior.ACCEPT,
            offer))
        .build();
  }

  @Override
  protected void initChannel(Channel channel) {
    if (tls != null) {
      channel.pipeline().addLast(tls.newHandler(channel.alloc()));
    }
    if (!http2) {
      channel.pipeline().addLast(new HttpServerCodec(), handlers.get());
      return;
    }
    var streams = new ChannelInitializer<>() {
      @Override
      protected void initChannel(Channel stream) {
        stream.pipeline().addLast(new Http2StreamFrameToHttpObjectCodec(true), handlers.get());
      }
    };
    // The last handler gets no request, and closes a connection that its client has reset.
    channel.pipeline()
        .addLast(Http2FrameCodecBuilder.forServer().build(), new Http2MultiplexHandler(streams), handlers.get());
  }
}
