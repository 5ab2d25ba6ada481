package dev.winnow.proxy.postgres.backend;

import dev.winnow.internal.sql.Syntax;
import dev.winnow.proxy.postgres.message.MalformedMessage;
import dev.winnow.proxy.postgres.message.MessageBody;
import dev.winnow.proxy.rows.TextRules;
import dev.winnow.proxy.text.WireCharset;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The settings that the server reports, and the rules for reading text that follow from them. */
public final class ServerParameters {
  // Where Java's name differs. Any other that Java lacks keeps ASCII, and its other bytes as is.
  private static final Map<String, String> JAVA_NAMES =
      Map.ofEntries(
          Map.entry("UNICODE", "UTF-8"),
          Map.entry("SQL_ASCII", "UTF-8"),
          Map.entry("LATIN6", "ISO-8859-10"),
          Map.entry("LATIN7", "ISO-8859-13"),
          Map.entry("LATIN10", "ISO-8859-16"),
          Map.entry("KOI8R", "KOI8-R"),
          Map.entry("KOI8U", "KOI8-U"),
          Map.entry("WIN866", "IBM866"),
          Map.entry("SJIS", "windows-31j"),
          Map.entry("SHIFT_JIS_2004", "x-SJIS_0213"),
          Map.entry("UHC", "x-windows-949"),
          Map.entry("EUC_CN", "GB2312"));

  private final Map<String, String> values = new ConcurrentHashMap<>();
  private final AtomicInteger reports = new AtomicInteger();
  private volatile TextRules textRules = derive();

  /** Takes a ParameterStatus. */
  public void update(byte[] status) throws MalformedMessage {
    MessageBody body = new MessageBody(status);
    values.put(body.name().toLowerCase(Locale.ROOT), body.name());
    reports.incrementAndGet();
    TextRules next = derive();
    if (!next.syntax().equals(textRules.syntax())
        || !next.charset().charset().equals(textRules.charset().charset())) {
      textRules = next;
    }
  }

  /** A number that changes whenever the server reports a setting. */
  int reports() {
    return reports.get();
  }

  public @Nullable String value(String name) {
    return values.get(name.toLowerCase(Locale.ROOT));
  }

  /** The same object for as long as the rules stay the same. */
  public TextRules textRules() {
    return textRules;
  }

  public WireCharset charset() {
    return textRules.charset();
  }

  private TextRules derive() {
    Set<Syntax.Feature> features =
        EnumSet.of(
            Syntax.Feature.NESTED_COMMENTS,
            Syntax.Feature.DOLLAR_QUOTES,
            Syntax.Feature.ESCAPE_STRINGS,
            Syntax.Feature.DOUBLED_QUESTION_MARK);
    if (ServerFlavor.of(this) == ServerFlavor.H2) {
      features.addAll(List.of(Syntax.Feature.BACKTICK_NAMES, Syntax.Feature.SLASH_COMMENTS));
      features.remove(Syntax.Feature.ESCAPE_STRINGS);
    } else if ("off".equals(value("standard_conforming_strings"))) {
      features.add(Syntax.Feature.BACKSLASH_ESCAPES);
    }
    String encoding = values.getOrDefault("client_encoding", "UTF8");
    if (encoding.equals("SQL_ASCII")) {
      // The server then converts nothing.
      encoding = values.getOrDefault("server_encoding", encoding);
    }
    return new TextRules(
        new Syntax(features), charset(encoding), false, TextRules.BinaryStrings.BYTEA);
  }

  public static WireCharset charset(String encoding) {
    String name = JAVA_NAMES.getOrDefault(encoding, encoding.replaceFirst("^WIN", "windows-"));
    try {
      Charset charset = Charset.forName(name);
      return charset.equals(StandardCharsets.UTF_8) ? WireCharset.UTF8 : new WireCharset(charset);
    } catch (IllegalArgumentException unknown) {
      return new WireCharset(StandardCharsets.US_ASCII);
    }
  }
}
