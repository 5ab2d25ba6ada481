package dev.winnow.internal.sql;

import java.util.List;

/**
 * An INSERT's text before its first row, in four pieces that follow one another.
 *
 * @param target all up to the end of the table's name, alias and partitions
 * @param columnList the column list with its brackets and the space before it; empty if none
 * @param overriding the OVERRIDING clause with the space before it; empty if none
 * @param keyword the rest, which holds VALUES or SET
 */
record InsertHead(String target, String columnList, String overriding, String keyword) {

  /** The text, ready for any row: after {@code VALUES(1)} may have come {@code ROW(2)}. */
  String textBefore(String row) {
    String text = target + columnList + overriding + keyword;
    boolean touches =
        Character.isLetter(text.charAt(text.length() - 1)) && Character.isLetter(row.charAt(0));
    return touches ? text + " " : text;
  }

  /** The head with these columns after any that it lists. */
  InsertHead withColumns(List<String> more, boolean listsAny) {
    String open = columnList.isEmpty() ? " (" : columnList.substring(0, columnList.length() - 1);
    String list = open + (listsAny ? ", " : "") + String.join(", ", more) + ")";
    return new InsertHead(target, list, overriding, keyword);
  }

  InsertHead overridingSystemValue() {
    String spaced = keyword.startsWith(" ") ? keyword : " " + keyword;
    return new InsertHead(target, columnList, " OVERRIDING SYSTEM VALUE", spaced);
  }
}
