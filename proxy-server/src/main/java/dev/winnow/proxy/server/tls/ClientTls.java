package dev.winnow.proxy.server.tls;

import dev.winnow.proxy.server.settings.Setting;
import dev.winnow.proxy.server.settings.SettingException;
import dev.winnow.proxy.server.settings.Settings;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigInteger;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.SecureRandom;
import java.security.cert.X509Certificate;
import java.sql.Date;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManager;
import javax.security.auth.x500.X500Principal;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.jspecify.annotations.Nullable;

/**
 * TLS between clients and the proxy, under the operator's certificate or else a self-signed one.
 */
public final class ClientTls {
  private static final X500Principal NAME = new X500Principal("CN=Winnow proxy");
  private static final int KEY_BITS = 256;
  private static final int SERIAL_BITS = 128;
  private static final int YEARS = 10;

  // A self-signed certificate is made when a client first needs it.
  private @Nullable SSLContext context;

  /** Reads the operator's files, if there are any. */
  public ClientTls(Settings.Tls settings) {
    if (settings.certificate() != null && settings.key() != null) {
      List<X509Certificate> chain = PemFiles.certificates(Setting.TLS_CERT, settings.certificate());
      try {
        context = contextOf(chain, PemFiles.key(settings.key(), chain.get(0)));
      } catch (GeneralSecurityException | IOException failure) {
        throw new SettingException(
            "Java cannot use --tls-cert and --tls-key: " + failure.getMessage());
      }
    }
  }

  public Socket secure(Socket plain, @Nullable InputStream consumed, @Nullable String protocol)
      throws IOException {
    SSLSocket secure = (SSLSocket) context().getSocketFactory().createSocket(plain, consumed, true);
    secure.setUseClientMode(false);
    if (protocol != null) {
      SSLParameters parameters = secure.getSSLParameters();
      parameters.setApplicationProtocols(new String[] {protocol});
      secure.setSSLParameters(parameters);
    }
    secure.startHandshake();
    return secure;
  }

  private synchronized SSLContext context() throws IOException {
    try {
      if (context == null) {
        KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
        generator.initialize(KEY_BITS);
        KeyPair keys = generator.generateKeyPair();
        context = contextOf(List.of(selfSigned(keys)), keys.getPrivate());
      }
      return context;
    } catch (GeneralSecurityException | OperatorCreationException failure) {
      throw new IOException(
          "The proxy cannot make a certificate. Start it with --tls-cert and --tls-key.", failure);
    }
  }

  private static SSLContext contextOf(List<X509Certificate> chain, PrivateKey key)
      throws GeneralSecurityException, IOException {
    char[] noPassword = {};
    KeyStore store = KeyStore.getInstance("JKS");
    store.load(null, null);
    store.setKeyEntry("proxy", key, noPassword, chain.toArray(X509Certificate[]::new));
    KeyManagerFactory keys = KeyManagerFactory.getInstance("SunX509");
    keys.init(store, noPassword);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(keys.getKeyManagers(), new TrustManager[0], null);
    return context;
  }

  private static X509Certificate selfSigned(KeyPair keys)
      throws GeneralSecurityException, OperatorCreationException {
    LocalDate today = LocalDate.now(ZoneOffset.UTC);
    return new JcaX509CertificateConverter()
        .getCertificate(
            new JcaX509v3CertificateBuilder(
                    NAME,
                    new BigInteger(SERIAL_BITS, new SecureRandom()),
                    Date.valueOf(today.minusDays(2)),
                    Date.valueOf(today.plusYears(YEARS)),
                    NAME,
                    keys.getPublic())
                .build(new JcaContentSignerBuilder("SHA256withECDSA").build(keys.getPrivate())));
  }
}
