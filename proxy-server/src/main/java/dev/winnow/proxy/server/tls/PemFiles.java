package dev.winnow.proxy.server.tls;

import dev.winnow.proxy.server.settings.Setting;
import dev.winnow.proxy.server.settings.SettingException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.bouncycastle.asn1.ASN1Sequence;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.util.encoders.DecoderException;
import org.bouncycastle.util.io.pem.PemObject;
import org.bouncycastle.util.io.pem.PemReader;

/** Reads certificates and private keys from PEM files. */
final class PemFiles {
  private static final String PKCS8 = "PRIVATE KEY";
  private static final byte[] ANY_MESSAGE = {1};

  private PemFiles() {}

  /** All the certificates in a file, of which there is at least one. */
  static List<X509Certificate> certificates(Setting setting, Path file) {
    List<X509Certificate> found = new ArrayList<>();
    try {
      CertificateFactory factory = CertificateFactory.getInstance("X.509");
      for (PemObject block : read(setting, file, "CERTIFICATE"::equals)) {
        found.add(
            (X509Certificate)
                factory.generateCertificate(new ByteArrayInputStream(block.getContent())));
      }
    } catch (CertificateException damaged) {
      throw mistake(setting, file, "holds a damaged certificate. Copy the file again.");
    }
    if (found.isEmpty()) {
      throw mistake(setting, file, "holds no certificate. Give a PEM file with BEGIN CERTIFICATE.");
    }
    return found;
  }

  /** The key that belongs to a certificate, from PKCS #8, PKCS #1 or SEC 1. */
  static PrivateKey key(Path file, X509Certificate certificate) {
    List<PemObject> blocks = read(Setting.TLS_KEY, file, type -> type.endsWith(PKCS8));
    if (blocks.isEmpty()) {
      throw mistake(Setting.TLS_KEY, file, "holds no key. Give a PEM file with BEGIN PRIVATE KEY.");
    }
    PemObject block = blocks.get(0);
    // In the older forms, only an encrypted key has headers.
    if (block.getType().startsWith("ENCRYPTED") || !block.getHeaders().isEmpty()) {
      throw mistake(
          Setting.TLS_KEY, file, "is encrypted. Decrypt it with: openssl pkey -in FILE -out NEW");
    }
    try {
      byte[] encoded = block.getContent();
      PrivateKey key =
          KeyFactory.getInstance(certificate.getPublicKey().getAlgorithm())
              .generatePrivate(
                  new PKCS8EncodedKeySpec(
                      block.getType().equals(PKCS8) ? encoded : asPkcs8(encoded, certificate)));
      if (belongTogether(key, certificate)) {
        return key;
      }
    } catch (GeneralSecurityException | IOException | IllegalArgumentException otherKind) {
      // To the operator this is the same mistake.
    }
    throw mistake(
        Setting.TLS_KEY,
        file,
        "is not the key of the first certificate in --tls-cert. Give its RSA, EC or Ed25519 key.");
  }

  /** The JDK reads only PKCS #8, which is an older form with its algorithm's name put in front. */
  private static byte[] asPkcs8(byte[] key, X509Certificate certificate) throws IOException {
    byte[] publicKey = certificate.getPublicKey().getEncoded();
    return new PrivateKeyInfo(
            SubjectPublicKeyInfo.getInstance(publicKey).getAlgorithm(),
            ASN1Sequence.getInstance(key))
        .getEncoded();
  }

  private static boolean belongTogether(PrivateKey key, X509Certificate certificate)
      throws GeneralSecurityException {
    Signature signature =
        Signature.getInstance(
            switch (key.getAlgorithm()) {
              case "RSA" -> "SHA256withRSA";
              case "EC" -> "SHA256withECDSA";
              default -> key.getAlgorithm();
            });
    signature.initSign(key);
    signature.update(ANY_MESSAGE);
    byte[] signed = signature.sign();
    signature.initVerify(certificate.getPublicKey());
    signature.update(ANY_MESSAGE);
    return signature.verify(signed);
  }

  private static List<PemObject> read(Setting setting, Path file, Predicate<String> wantedType) {
    String text;
    try {
      text = Files.readString(file, StandardCharsets.ISO_8859_1);
    } catch (IOException failure) {
      throw mistake(setting, file, "cannot be read. Check its path and its permissions.");
    }
    // A byte-order mark, an indent or the end of a joined file may stand before a marker, and a
    // paste may have made the line ends spaces.
    text = text.replaceAll("-----(BEGIN|END) [^-]+-----", "\n$0\n");
    List<PemObject> blocks = new ArrayList<>();
    try (PemReader reader = new PemReader(new StringReader(text))) {
      for (PemObject block = reader.readPemObject();
          block != null;
          block = reader.readPemObject()) {
        if (wantedType.test(block.getType())) {
          blocks.add(block);
        }
      }
    } catch (IOException | DecoderException damaged) {
      throw mistake(setting, file, "is damaged. Copy it again.");
    }
    return blocks;
  }

  private static SettingException mistake(Setting setting, Path file, String what) {
    return new SettingException(setting.flag() + " " + file + " " + what);
  }
}
