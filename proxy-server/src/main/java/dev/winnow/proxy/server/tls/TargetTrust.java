package dev.winnow.proxy.server.tls;

import dev.winnow.proxy.server.settings.Address;
import dev.winnow.proxy.server.settings.Setting;
import dev.winnow.proxy.server.settings.Settings;
import dev.winnow.proxy.server.settings.Settings.TargetTls;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertPathBuilderException;
import java.security.cert.CertPathValidatorException;
import java.security.cert.CertificateException;
import java.security.cert.CertificateExpiredException;
import java.security.cert.CertificateNotYetValidException;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/** TLS between the proxy and the target. */
public final class TargetTrust {
  private final Address address;
  private final TargetTls mode;
  private final List<X509Certificate> authorities;
  // Made at the first use, because reading the JDK's authorities is slow.
  private @Nullable SSLContext context;

  public TargetTrust(Address address, Settings.Tls tls) {
    this.address = address;
    this.mode = tls.target();
    Path file = tls.targetAuthority();
    this.authorities = file == null ? List.of() : PemFiles.certificates(Setting.TARGET_CA, file);
  }

  public boolean needsTls(boolean clientUsesTls) {
    boolean mirrors = mode == TargetTls.MIRROR || mode == TargetTls.MIRROR_UNVERIFIED;
    return mirrors ? clientUsesTls : mode != TargetTls.OFF;
  }

  public Socket secure(Socket plain) throws IOException {
    try {
      SSLSocket secure =
          (SSLSocket)
              context()
                  .getSocketFactory()
                  .createSocket(plain, address.host(), address.port(), true);
      if (mode == TargetTls.VERIFY || mode == TargetTls.MIRROR) {
        SSLParameters parameters = secure.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        secure.setSSLParameters(parameters);
      }
      secure.startHandshake();
      return secure;
    } catch (IOException | GeneralSecurityException failure) {
      throw new IOException(explain(failure), failure);
    }
  }

  private synchronized SSLContext context() throws GeneralSecurityException, IOException {
    if (context == null) {
      SSLContext made = SSLContext.getInstance("TLS");
      made.init(null, trust(), null);
      context = made;
    }
    return context;
  }

  private TrustManager[] trust() throws GeneralSecurityException, IOException {
    if (mode.checksNothing()) {
      return new TrustManager[] {new Unverified()};
    }
    KeyStore store = KeyStore.getInstance("JKS");
    store.load(null, null);
    for (X509Certificate authority : authorities) {
      store.setCertificateEntry("authority" + store.size(), authority);
    }
    TrustManagerFactory factory = TrustManagerFactory.getInstance("PKIX");
    factory.init(authorities.isEmpty() ? null : store);
    return factory.getTrustManagers();
  }

  private String explain(Exception failure) {
    String certificate = "The certificate of the database at " + address;
    if (causedBy(failure, CertificateExpiredException.class)
        || causedBy(failure, CertificateNotYetValidException.class)) {
      return certificate
          + " is out of date. Renew it, or start the proxy with --target-tls unverified.";
    }
    if (causedBy(failure, CertPathBuilderException.class)
        || causedBy(failure, CertPathValidatorException.class)) {
      return certificate
          + " is not signed by an authority that the proxy trusts. Give the proxy that authority's certificate with --target-ca.";
    }
    if (causedBy(failure, CertificateException.class)) {
      return "%s does not fit (%s). Use the name on it in --target, or start the proxy with --target-tls verify-ca."
          .formatted(certificate, failure.getMessage());
    }
    return "The proxy could not agree on TLS with the database at %s (%s). Check the database's TLS settings, and the proxy's --target-tls."
        .formatted(address, failure.getMessage());
  }

  private static boolean causedBy(Throwable failure, Class<? extends Throwable> kind) {
    return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
        .anyMatch(kind::isInstance);
  }

  /** For the unverified modes of {@code --target-tls} alone. */
  private static final class Unverified implements X509TrustManager {
    @Override
    public void checkServerTrusted(X509Certificate[] chain, String keyExchange) {}

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String keyExchange)
        throws CertificateException {
      throw new CertificateException("This is a client's trust manager.");
    }

    @Override
    public X509Certificate[] getAcceptedIssuers() {
      return new X509Certificate[0];
    }
  }
}
