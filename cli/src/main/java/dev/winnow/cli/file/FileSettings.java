package dev.winnow.cli.file;

import dev.winnow.cli.convert.ValueFormat;
import java.nio.charset.Charset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the user has said of how the files are written.
 *
 * @param nulls the texts that stand for NULL; if there are none, an empty cell does
 * @param trim whether to take the white space off both ends of texts
 */
public record FileSettings(
    Charset encoding,
    @Nullable Character delimiter,
    boolean header,
    List<String> nulls,
    boolean trim,
    ValueFormat format) {
  /**
   * Whether a text stands for NULL.
   *
   * @param form null for a column that is not of text, in which an empty cell always does
   */
  public boolean isNull(String text, Records.@Nullable Form form) {
    return form == null
        ? text.isEmpty() || nulls.contains(text)
        : form != Records.Form.QUOTED
            && (nulls.isEmpty()
                ? text.isEmpty() && form == Records.Form.BARE
                : nulls.contains(text));
  }
}
