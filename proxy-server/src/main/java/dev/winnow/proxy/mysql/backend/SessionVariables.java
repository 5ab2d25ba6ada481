package dev.winnow.proxy.mysql.backend;

import dev.winnow.internal.sql.Syntax;
import dev.winnow.internal.vendor.Dialects;
import dev.winnow.proxy.rows.TextRules;
import dev.winnow.proxy.text.WireCharset;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * The session's variables that bear on a load, as the client has set them.
 *
 * @param results null if each column comes in its own character set
 * @param database empty if none is chosen
 */
public record SessionVariables(
    String sqlMode,
    Syntax syntax,
    WireCharset charset,
    @Nullable WireCharset results,
    String database,
    boolean foreignKeyChecks,
    String selectLimit,
    long identityStep) {

  static final String NO_LIMIT = "18446744073709551615";

  /**
   * In bytes and with a limit of its own, since the settings that it reads would change it. MySQL
   * 5.7 would spell the largest limit as -1.
   */
  static final String QUERY =
      """
      SELECT CAST(CONCAT_WS(' ', CONCAT(',', @@SESSION.sql_mode), @@SESSION.character_set_client, \
      COALESCE(@@SESSION.character_set_results, 'binary'), \
      @@SESSION.foreign_key_checks + 0, CAST(@@SESSION.sql_select_limit AS UNSIGNED), \
      @@SESSION.auto_increment_increment, CONCAT(',', COALESCE(HEX(DATABASE()), '0'))) AS BINARY) LIMIT 1\
      """;

  /** What stands in until the session's can be read. */
  static final SessionVariables DEFAULTS =
      of(",STRICT_TRANS_TABLES utf8mb4 utf8mb4 1 " + NO_LIMIT + " 1 ,");

  static SessionVariables of(String answer) {
    String[] parts = answer.split(" ", -1);
    String mode = parts[0].substring(1);
    String database = parts[6].substring(1);
    return new SessionVariables(
        mode,
        Dialects.mySqlSyntax(mode),
        Charsets.named(parts[1]),
        parts[2].equals("binary") ? null : Charsets.named(parts[2]),
        database.length() < 2 ? "" : WireCharset.UTF8.decode(HexFormat.of().parseHex(database)),
        parts[3].equals("1"),
        parts[4],
        Long.parseLong(parts[5]));
  }

  /** The character set of names and messages from the server. */
  public WireCharset messages() {
    return results == null ? WireCharset.UTF8 : results;
  }

  public boolean strict() {
    return sqlMode.contains("STRICT_");
  }

  public TextRules textRules(boolean prepared) {
    return new TextRules(syntax, charset, prepared, TextRules.BinaryStrings.RAW);
  }

  /** Whether no character set or quoting mode changes the meaning of this text. */
  public static boolean allReadAlike(byte[] text) {
    for (byte unit : text) {
      if (unit < 0 || unit == '\\' || unit == '"' || unit == '[') {
        return false;
      }
    }
    return true;
  }

  /** Whether the same bytes would be the same statement under both. */
  public boolean readsLike(SessionVariables other) {
    return syntax.equals(other.syntax) && charset.equals(other.charset);
  }
}
