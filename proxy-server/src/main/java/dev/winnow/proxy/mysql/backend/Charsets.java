package dev.winnow.proxy.mysql.backend;

import dev.winnow.proxy.text.WireCharset;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** MySQL's character sets. Bytes of one that Java lacks stay as they are, though unread. */
public final class Charsets {
  private static final Map<String, String> JAVA_NAMES =
      Map.ofEntries(
          Map.entry("latin1", "windows-1252"),
          Map.entry("latin5", "ISO-8859-9"),
          Map.entry("latin7", "ISO-8859-13"),
          Map.entry("koi8r", "KOI8-R"),
          Map.entry("koi8u", "KOI8-U"),
          Map.entry("cp932", "windows-31j"),
          Map.entry("ujis", "EUC-JP"),
          Map.entry("eucjpms", "x-eucJP-Open"),
          Map.entry("euckr", "x-windows-949"),
          Map.entry("macce", "x-MacCentralEurope"),
          Map.entry("ucs2", "UTF-16BE"),
          Map.entry("utf16", "UTF-16BE"),
          Map.entry("utf16le", "UTF-16LE"),
          Map.entry("utf32", "UTF-32BE"));

  private Charsets() {}

  /** Under {@code binary}, names are UTF-8, and most text is. */
  public static WireCharset named(String name) {
    if (name.startsWith("utf8") || name.equals("binary")) {
      return WireCharset.UTF8;
    }
    String javaName = JAVA_NAMES.getOrDefault(name, name);
    return new WireCharset(
        Charset.isSupported(javaName) ? Charset.forName(javaName) : StandardCharsets.US_ASCII);
  }

  /**
   * That of a collation whose number is the same on every server; null for any other. Asking MySQL
   * would start the transaction's snapshot.
   */
  static @Nullable WireCharset ofCommonCollation(int id) {
    return switch (id) {
      case 5, 8, 15, 31, 47, 48, 49, 94 -> named("latin1");
      case 11, 33, 45, 46, 65, 76, 83 -> WireCharset.UTF8;
      default -> (id >= 192 && id <= 247) || (id >= 255 && id <= 323) ? WireCharset.UTF8 : null;
    };
  }
}
