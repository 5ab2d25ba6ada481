package dev.winnow.cli.format;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.winnow.cli.command.Failure;
import dev.winnow.cli.file.InputBytes;
import dev.winnow.cli.file.TextLines;
import java.io.Closeable;
import java.io.FilterReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.StringWriter;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** The records of a file of JSON, each as a text: its lines, or else the elements of its array. */
abstract class JsonTexts implements Closeable {
  private static final int HEAD = 4_096;
  private static final JsonFactory PARSERS = new JsonFactory();

  /** Null after the last. */
  abstract @Nullable String next();

  /** The line on which that record starts. */
  abstract long line();

  static JsonTexts open(InputBytes bytes, Charset encoding, LongConsumer progress)
      throws IOException {
    String start = start(bytes, encoding);
    return start.startsWith("[") || start.matches("(?s)\\{\\h*\\R\\s*\".*")
        ? new Values(bytes, encoding, progress, start.startsWith("["))
        : new Lines(new TextLines(bytes, encoding, progress));
  }

  /** Its first characters, after any white space. */
  static String start(InputBytes bytes, Charset encoding) throws IOException {
    return new String(bytes.head(HEAD), encoding).replace("\uFEFF", "").stripLeading();
  }

  private static final class Lines extends JsonTexts {
    private final TextLines lines;

    Lines(TextLines lines) {
      this.lines = lines;
    }

    @Override
    @Nullable String next() {
      String line = lines.nextFilled();
      return line == null ? null : TextLines.withoutEnd(line);
    }

    @Override
    long line() {
      return lines.number();
    }

    @Override
    public void close() throws IOException {
      lines.close();
    }
  }

  /** Where its syntax breaks, nothing tells where the next record starts, so the load must end. */
  private static final class Values extends JsonTexts {
    private final InputBytes bytes;
    private final Charset encoding;
    private final JsonParser parser;
    private final boolean inArray;
    private long line = 1;
    private long characters;

    Values(InputBytes bytes, Charset encoding, LongConsumer progress, boolean inArray)
        throws IOException {
      this.bytes = bytes;
      this.encoding = encoding;
      this.inArray = inArray;
      this.parser =
          PARSERS.createParser(
              new FilterReader(new InputStreamReader(bytes.open(progress), encoding.newDecoder())) {
                private boolean begun;

                @Override
                public int read(char[] into, int offset, int length) throws IOException {
                  int count = super.read(into, offset, length);
                  if (!begun && count > 0 && into[offset] == '\uFEFF') {
                    into[offset] = ' ';
                  }
                  begun = true;
                  characters += count;
                  if (characters > TextLines.MAX_RECORD_LENGTH + length) {
                    throw failure(
                        line,
                        "the record is longer than 4,000,000 characters. Shorten or remove it.");
                  }
                  return count;
                }
              });
    }

    @Override
    @Nullable String next() {
      characters = 0;
      try {
        JsonToken token = parser.nextToken();
        while (inArray && token != null && isOutermost(token)) {
          token = parser.nextToken();
        }
        if (token == null) {
          return null;
        }
        line = parser.currentTokenLocation().getLineNr();
        StringWriter text = new StringWriter();
        try (JsonGenerator copy = PARSERS.createGenerator(text)) {
          for (int depth = 0; ; token = parser.nextToken()) {
            // As text, so that a number keeps its digits.
            if (token.isNumeric()) {
              copy.writeNumber(parser.getText());
            } else {
              copy.copyCurrentEvent(parser);
            }
            depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
            if (depth == 0) {
              break;
            }
          }
        }
        return text.toString();
      } catch (JsonProcessingException broken) {
        throw failure(
            parser.currentLocation().getLineNr(),
            "the JSON is broken, cut short or nested too deep near character %d, so its later records cannot be found. Mend it, or fetch it again."
                .formatted(parser.currentLocation().getColumnNr()));
      } catch (CharacterCodingException noText) {
        throw failure(
            line,
            "the text that follows is not "
                + encoding
                + ". Name the file's encoding with --encoding.");
      } catch (IOException failure) {
        throw bytes.unreadable(failure);
      }
    }

    private boolean isOutermost(JsonToken token) {
      return token == JsonToken.START_ARRAY
          ? parser.getParsingContext().getParent().inRoot()
          : token == JsonToken.END_ARRAY;
    }

    private Failure failure(long at, String why) {
      return Failure.fatal(bytes.name() + ", line " + at + ": " + why);
    }

    @Override
    long line() {
      return line;
    }

    @Override
    public void close() throws IOException {
      parser.close();
    }
  }
}
