package dev.winnow.proxy.postgres.backend;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.sql.Syntax;
import dev.winnow.proxy.postgres.message.FatalError;
import dev.winnow.proxy.postgres.message.MalformedMessage;
import dev.winnow.proxy.postgres.message.MessageBody;
import dev.winnow.proxy.rows.TextRules;
import dev.winnow.proxy.text.WireCharset;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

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
  private final ServerFlavor flavor;
  private volatile TextRules textRules;
  private int process;

  public ServerParameters(ServerFlavor flavor) {
    this.flavor = flavor;
    this.textRules = derive();
  }

  ServerFlavor flavor() {
    return flavor;
  }

  /** Takes a ParameterStatus. */
  public void update(byte[] status) throws MalformedMessage {
    MessageBody body = new MessageBody(status);
    values.put(body.name().toLowerCase(Locale.ROOT), body.name());
    reports.incrementAndGet();
    TextRules next = derive();
    if (!next.equals(textRules)) {
      textRules = next;
    }
  }

  /** Fails if Winnow cannot serve the version that the server has reported. */
  public void checkVersion() throws FatalError {
    try {
      flavor.checkVersion(value("server_version", ""));
    } catch (DatabaseError refusal) {
      throw new FatalError(refusal.state(), refusal.message());
    }
  }

  /** Takes the BackendKeyData. */
  public void identify(byte[] key) throws MalformedMessage {
    process = new MessageBody(key).int32();
  }

  /** The number that the login gave for the server's process. */
  int process() {
    return process;
  }

  /** A number that changes whenever the server reports a setting. */
  int reports() {
    return reports.get();
  }

  public String value(String name, String otherwise) {
    return values.getOrDefault(name.toLowerCase(Locale.ROOT), otherwise);
  }

  /** The same object for as long as the rules stay the same. */
  public TextRules textRules() {
    return textRules;
  }

  public WireCharset charset() {
    return textRules.charset();
  }

  private TextRules derive() {
    Syntax syntax = flavor.syntax(!"off".equals(value("standard_conforming_strings", "on")));
    String encoding = value("client_encoding", "UTF8");
    if (encoding.equals("SQL_ASCII")) {
      // The server then converts nothing.
      encoding = value("server_encoding", encoding);
    }
    return new TextRules(syntax, charset(encoding), false, TextRules.BinaryStrings.BYTEA);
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
