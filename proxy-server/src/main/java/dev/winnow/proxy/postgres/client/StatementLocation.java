package dev.winnow.proxy.postgres.client;

/**
 * A statement of the client's, and where it stands in the text that the client sent.
 *
 * @param before how many characters come before it
 */
public record StatementLocation(String sql, int before) {
  public static final StatementLocation NONE = new StatementLocation("", 0);

  private static final int CLUE_LENGTH = 24;

  /** Where a position in the proxy's version of the statement lies for the client; 0 if unsure. */
  public int positionOf(String sent, int position) {
    int at =
        sent.offsetByCodePoints(0, Math.min(position - 1, sent.codePointCount(0, sent.length())));
    if (sent.equals(sql) || (at < sent.length() && sent.regionMatches(0, sql, 0, at + 1))) {
      return before + position;
    }
    int end = Math.min(sent.length(), at + CLUE_LENGTH);
    int bracket = sent.indexOf(')', at);
    String clue = sent.substring(at, bracket > at ? Math.min(bracket, end) : end);
    int found = sql.indexOf(clue);
    return found < 0 || found != sql.lastIndexOf(clue)
        ? 0
        : before + sql.codePointCount(0, found) + 1;
  }
}
