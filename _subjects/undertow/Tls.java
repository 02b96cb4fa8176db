import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Base64;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/** Reads TLS_CERT and TLS_KEY. Neither Undertow nor Java 17 reads a key from PEM. */
final class Tls {
  private Tls() {}

  static SSLContext context() throws GeneralSecurityException, IOException {
    var pem = Files.readString(Path.of(System.getenv("TLS_KEY"))).replaceAll("-----.*-----", "");
    var encoded = new PKCS8EncodedKeySpec(Base64.getMimeDecoder().decode(pem));
    var key = KeyFactory.getInstance("EC").generatePrivate(encoded);
    var noPassword = new char[0];
    var store = KeyStore.getInstance("JKS");
    store.load(null, noPassword);
    try (var file = Files.newInputStream(Path.of(System.getenv("TLS_CERT")))) {
      var chain = CertificateFactory.getInstance("X.509").generateCertificates(file).toArray(Certificate[]::new);
      store.setKeyEntry("server", key, noPassword, chain);
    }
    var keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    keys.init(store, noPassword);
    var context = SSLContext.getInstance("TLS");
    context.init(keys.getKeyManagers(), null, null);
    return context;
  }
}
