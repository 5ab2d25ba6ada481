package dev.winnow.proxy.mysql.login;

import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.SecureRandom;
import java.security.spec.X509EncodedKeySpec;
import javax.crypto.Cipher;
import org.bouncycastle.util.encoders.DecoderException;
import org.bouncycastle.util.io.pem.PemObject;
import org.bouncycastle.util.io.pem.PemReader;
import org.bouncycastle.util.io.pem.PemWriter;
import org.jspecify.annotations.Nullable;

/** The RSA step of {@code caching_sha2_password}, for logins with TLS on one side only. */
public final class RsaPasswords {
  private static final String CIPHER = "RSA/ECB/OAEPWithSHA-1AndMGF1Padding";
  private static final int KEY_BITS = 2048;
  private static final int WRONG_PASSWORD_BYTES = 32;

  private @Nullable KeyPair keys;

  /** Encrypts a password for the holder of a key in PEM. */
  static byte[] encrypt(byte[] password, byte[] nonce, byte[] pem) throws IOException {
    try (PemReader reader =
        new PemReader(new StringReader(new String(pem, StandardCharsets.US_ASCII)))) {
      PemObject block = reader.readPemObject();
      byte[] key = block == null ? new byte[0] : block.getContent();
      Cipher cipher = Cipher.getInstance(CIPHER);
      cipher.init(
          Cipher.ENCRYPT_MODE,
          KeyFactory.getInstance("RSA").generatePublic(new X509EncodedKeySpec(key)));
      return cipher.doFinal(masked(password, nonce));
    } catch (GeneralSecurityException | IOException | DecoderException unusable) {
      throw new IOException(
          "The target gave no key with which to encrypt the password. Change --target-tls.",
          unusable);
    }
  }

  /** The proxy's own key, in PEM. */
  byte[] publicKey() throws IOException {
    StringWriter pem = new StringWriter();
    try (PemWriter writer = new PemWriter(pem)) {
      writer.writeObject(new PemObject("PUBLIC KEY", keys().getPublic().getEncoded()));
    }
    return pem.toString().getBytes(StandardCharsets.US_ASCII);
  }

  /** What does not decrypt becomes a wrong password, so that the answer tells nothing more. */
  byte[] decrypt(byte[] sealed, byte[] nonce) throws IOException {
    try {
      Cipher cipher = Cipher.getInstance(CIPHER);
      cipher.init(Cipher.DECRYPT_MODE, keys().getPrivate());
      return masked(cipher.doFinal(sealed), nonce);
    } catch (GeneralSecurityException notForThisKey) {
      byte[] wrong = new byte[WRONG_PASSWORD_BYTES];
      new SecureRandom().nextBytes(wrong);
      return wrong;
    }
  }

  private synchronized KeyPair keys() throws IOException {
    try {
      if (keys == null) {
        KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
        generator.initialize(KEY_BITS);
        keys = generator.generateKeyPair();
      }
      return keys;
    } catch (GeneralSecurityException missing) {
      throw new IOException("This Java has no RSA. Connect with TLS.", missing);
    }
  }

  private static byte[] masked(byte[] password, byte[] nonce) {
    byte[] masked = new byte[password.length];
    for (int i = 0; i < masked.length; i++) {
      masked[i] = (byte) (password[i] ^ nonce[i % nonce.length]);
    }
    return masked;
  }
}
