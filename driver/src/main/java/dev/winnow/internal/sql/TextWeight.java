package dev.winnow.internal.sql;

/**
 * About how much memory it takes to recognise and write a statement. The lexer counts for it, and
 * keeps no token, so weighing takes next to none.
 */
public final class TextWeight {
  /** The copies of its text. No statement weighs less for each of its characters. */
  public static final int BYTES_FOR_EACH_CHARACTER = 6;

  // A value of a plain list, with its tokens and its part of a row.
  private static final int VALUE = 160;
  // What is denser than such a list is weighed by its parts.
  private static final int TOKEN = 32;
  private static final int OPERAND = 48;
  private static final int ROW = 200;
  private static final int STATEMENT = 500;
  // Outside rows, the words of a statement and of its strings may be gathered as Mentions.
  private static final int NAME = 160;
  private static final int MENTIONED_TOKEN = 12;
  private static final int MOST_FOR_EACH_CHARACTER = 1_000;

  private final int depth;
  private long commas;
  private long asParts;
  private long besides;

  // Of the statement that is being counted.
  private boolean holdsRows;
  private boolean inBlock;
  private boolean unnests;
  // What follows IN is never taken apart into values.
  private boolean inList;
  // The rows of an INSERT's query are spelled anew, and so are there twice.
  private int copies = 1;

  private TextWeight(int depth) {
    this.depth = depth;
  }

  public static long of(String sql, Syntax syntax) {
    TextWeight all = counted(sql, syntax, 0);
    return (long) BYTES_FOR_EACH_CHARACTER * sql.length()
        + Math.max(VALUE * all.commas, all.asParts)
        + all.besides;
  }

  /** Whether it weighs more than this. A short text is not even read. */
  public static boolean exceeds(String sql, Syntax syntax, long bytes) {
    return (long) MOST_FOR_EACH_CHARACTER * sql.length() > bytes && of(sql, syntax) > bytes;
  }

  private static TextWeight counted(String sql, Syntax syntax, int depth) {
    TextWeight weight = new TextWeight(depth);
    Lexer.scan(sql, syntax, weight);
    return weight;
  }

  /** Counts a token. Only the one before it can be asked about too. */
  void add(Tokens text, int i) {
    asParts += (long) TOKEN * copies;
    if (i == 0 || text.is(i - 1, ';')) {
      holdsRows = text.isAny(i, "INSERT", "REPLACE", "UPDATE");
      inBlock = text.is(i, "DO");
      unnests = false;
      inList = false;
      copies = 1;
    }
    if (text.is(i, '(') || text.is(i, ')')) {
      inList = text.is(i, '(') && text.is(i - 1, "IN");
    }
    if (text.is(i, ',')) {
      commas += inList ? 0 : copies;
    } else if (text.is(i, '(') && text.is(i - 1, ',')) {
      asParts += (long) ROW * copies;
    } else if (text.is(i, ';')) {
      besides += STATEMENT;
    } else if (text.kind(i) != TokenKind.SYMBOL) {
      addOperand(text, i);
    }
  }

  private void addOperand(Tokens text, int i) {
    if (!text.is(i - 1, ',') && !text.is(i - 1, '(')) {
      asParts += holdsRows ? OPERAND : NAME;
    }
    if (text.kind(i) == TokenKind.WORD) {
      unnests |= text.is(i, "UNNEST");
      copies = holdsRows && text.is(i, "VALUES") && text.is(i - 1, '(') ? 2 : copies;
    } else if (text.isString(i)) {
      addString(text, i);
    } else if (text.kind(i) == TokenKind.UNREADABLE) {
      besides += (long) MENTIONED_TOKEN * (text.end(i) - text.start(i));
    }
  }

  private void addString(Tokens text, int i) {
    for (int at = text.start(i); unnests && at < text.end(i); at++) {
      // An array's element becomes a value with its casts.
      besides += text.sql().charAt(at) == ',' ? 2 * VALUE : 0;
    }
    int length = text.end(i) - text.start(i);
    boolean run = depth < Mentions.MAX_DEPTH && (inBlock || Mentions.isRun(text, i));
    String code = run ? text.string(i) : null;
    if (code != null) {
      TextWeight inner = counted(code, text.syntax(), depth + 1);
      besides += inner.asParts + inner.besides;
    } else if (!holdsRows && length <= Mentions.MAX_STRING_LENGTH) {
      asParts += (long) MENTIONED_TOKEN * wordsAndSymbols(text.sql(), text.start(i), text.end(i));
    }
  }

  /** About how many tokens a string has, less its quotes, if it is read as SQL. */
  private static int wordsAndSymbols(String sql, int start, int end) {
    int count = 0;
    for (int at = start + 1; at < end - 1; at++) {
      boolean goesOn =
          Character.isLetterOrDigit(sql.charAt(at))
              && Character.isLetterOrDigit(sql.charAt(at - 1));
      count += goesOn ? 0 : 1;
    }
    return count;
  }
}
