package dev.winnow.internal.reject;

import com.google.gson.stream.JsonWriter;
import dev.winnow.Reject;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Single fields of a reject, as JSON that is spelled as in its record. */
public final class RejectFields {
  private RejectFields() {}

  /** Its row; null if that takes more bytes than these, or cannot be read any more. */
  public static @Nullable String row(Reject reject, int maxBytes) {
    return json(RowValues.recorded(reject.row()), maxBytes);
  }

  /** One of its lists; null if that takes more bytes than these. */
  public static @Nullable String list(List<String> values, int maxBytes) {
    return json(values.toArray(), maxBytes);
  }

  private static @Nullable String json(Object value, int maxBytes) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    OutputStream bounded =
        new OutputStream() {
          @Override
          public void write(int next) throws IOException {
            if (bytes.size() == maxBytes) {
              throw new IOException("The value is too large.");
            }
            bytes.write(next);
          }
        };
    try (Writer out = new Utf8Json(bounded)) {
      RejectJson.writeField(new JsonWriter(out), out, value);
    } catch (IOException tooLarge) {
      return null;
    }
    return bytes.toString(StandardCharsets.UTF_8);
  }
}
