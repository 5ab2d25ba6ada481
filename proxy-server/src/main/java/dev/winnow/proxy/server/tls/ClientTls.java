package dev.winnow.proxy.server.tls;

import dev.winnow.proxy.server.settings.Setting;
import dev.winnow.proxy.server.settings.SettingException;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManager;

/** TLS between clients and the proxy. */
public final class ClientTls {
  private final SSLContext context;

  ClientTls(List<X509Certificate> chain, PrivateKey key)
      throws GeneralSecurityException, IOException {
    char[] noPassword = {};
    KeyStore store = KeyStore.getInstance("JKS");
    store.load(null, null);
    store.setKeyEntry("proxy", key, noPassword, chain.toArray(X509Certificate[]::new));
    KeyManagerFactory keys = KeyManagerFactory.getInstance("SunX509");
    keys.init(store, noPassword);
    context = SSLContext.getInstance("TLS");
    context.init(keys.getKeyManagers(), new TrustManager[0], null);
  }

  public static ClientTls read(Path certificateFile, Path keyFile) {
    List<X509Certificate> chain = PemFiles.certificates(Setting.TLS_CERT, certificateFile);
    try {
      return new ClientTls(chain, PemFiles.key(keyFile, chain.get(0)));
    } catch (GeneralSecurityException | IOException failure) {
      throw new SettingException(
          "Java cannot use --tls-cert and --tls-key: " + failure.getMessage());
    }
  }

  public Socket secure(Socket plain) throws IOException {
    SSLSocket secure = (SSLSocket) context.getSocketFactory().createSocket(plain, null, true);
    secure.setUseClientMode(false);
    secure.startHandshake();
    return secure;
  }
}
