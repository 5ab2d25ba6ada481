package dev.winnow.proxy.server.tls;

import java.io.IOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.SecureRandom;
import java.security.cert.X509Certificate;
import java.sql.Date;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import javax.security.auth.x500.X500Principal;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.jspecify.annotations.Nullable;

/** TLS under a self-signed certificate, which is made when a client first needs it. */
public final class SelfSignedCertificate {
  private static final X500Principal NAME = new X500Principal("CN=Winnow proxy");
  private static final int KEY_BITS = 256;
  private static final int SERIAL_BITS = 128;
  private static final int YEARS = 10;

  private @Nullable ClientTls tls;

  public synchronized ClientTls tls() throws IOException {
    try {
      if (tls == null) {
        KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
        generator.initialize(KEY_BITS);
        KeyPair keys = generator.generateKeyPair();
        tls = new ClientTls(List.of(signed(keys)), keys.getPrivate());
      }
      return tls;
    } catch (GeneralSecurityException | OperatorCreationException failure) {
      throw new IOException(
          "The proxy cannot make a certificate. Start it with --tls-cert and --tls-key.", failure);
    }
  }

  private static X509Certificate signed(KeyPair keys)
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
