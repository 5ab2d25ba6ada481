package dev.winnow.cli.file;

import dev.winnow.cli.convert.Conventions;
import dev.winnow.cli.convert.DatePattern;
import java.nio.charset.Charset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the user has said of the files.
 *
 * @param nulls the texts that stand for NULL; if there are none, an empty cell does
 * @param skipped the headings and keys whose values are not loaded
 */
public record FileSettings(
    Charset encoding,
    @Nullable Character delimiter,
    boolean header,
    List<String> nulls,
    List<String> skipped,
    Conventions.@Nullable Clue decimalSign,
    @Nullable DatePattern datePattern) {}
