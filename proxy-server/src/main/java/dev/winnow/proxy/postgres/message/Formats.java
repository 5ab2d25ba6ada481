package dev.winnow.proxy.postgres.message;

import java.util.ArrayList;
import java.util.List;

/**
 * Which values are binary.
 *
 * @param codes none if all are text, one for all, or one for each
 */
public record Formats(List<Integer> codes) {
  public static final Formats TEXT = new Formats(List.of());

  static Formats read(MessageBody body) throws MalformedMessage {
    return new Formats(body.list(Short.BYTES, MessageBody::int16));
  }

  /** Whether these are known formats for so many values. */
  public boolean fit(int values) {
    for (int code : codes) {
      if (code > 1) {
        return false;
      }
    }
    return codes.size() <= 1 || codes.size() == values;
  }

  public boolean binary(int index) {
    return !codes.isEmpty() && codes.get(codes.size() == 1 ? 0 : index) == 1;
  }

  /** These formats for the first values, and text for the others. */
  public Formats thenText(int first, int others) {
    if (others == 0 || codes.isEmpty()) {
      return this;
    }
    List<Integer> all = new ArrayList<>();
    for (int i = 0; i < first + others; i++) {
      all.add(i < first && binary(i) ? 1 : 0);
    }
    return new Formats(all);
  }
}
