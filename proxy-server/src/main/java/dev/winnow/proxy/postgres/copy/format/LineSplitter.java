package dev.winnow.proxy.postgres.copy.format;

import dev.winnow.internal.backend.DatabaseError;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Cuts the text and CSV formats. The first line sets how all lines must end. Where the server would
 * fail, a stray quote or CR spoils only its own line.
 */
public final class LineSplitter implements RecordSplitter {
  private static final int MARKER_ALONE_SINCE = 18;
  private static final int MARKER_BYTES = 2;
  private static final int MAX_BYTES_AFTER_STRAY_QUOTE = 1 << 20;
  private static final String OPEN_QUOTE = "a quoted field is never closed";

  private enum Ending {
    LF,
    CR,
    CRLF
  }

  /** A line end inside quotes, and how many came before it in its record. */
  private record Break(int at, int length, int earlier) {}

  private final InputBuffer input;
  private final boolean header;
  private final int width;
  private final boolean csv;
  private final byte delimiter;
  private final byte quote;
  private final byte escape;
  private final DataEncoding.Pairing pairing;
  private final boolean olderMarker;
  private final boolean[] special = new boolean[256];
  private @Nullable Ending ending;
  private boolean ended;
  private long line = 1;
  private boolean endingUnconfirmed;
  private @Nullable RawRecord second;
  private final List<String> warnings = new ArrayList<>();

  // Of the record that is being cut.
  private int fields;
  private int breaks;
  private boolean quoted;
  private boolean strayQuote;
  private @Nullable Break firstBreak;
  private @Nullable String flaw;

  public LineSplitter(
      InputBuffer input,
      CopyOptions options,
      int width,
      DataEncoding.Pairing pairing,
      int version) {
    this.input = input;
    this.header = options.header() != CopyOptions.Header.NONE;
    this.width = width;
    this.csv = options.format() == CopyOptions.Format.CSV;
    this.delimiter = (byte) options.delimiter();
    this.quote = (byte) options.quote();
    this.escape = csv ? (byte) options.escape() : (byte) '\\';
    this.pairing = pairing;
    this.olderMarker = version < MARKER_ALONE_SINCE;
    Arrays.fill(special, 0x80, 0x100, pairing != DataEncoding.Pairing.NONE);
    for (int each : new int[] {'\n', '\r', escape, csv ? quote : escape}) {
      special[each] = true;
    }
  }

  @Override
  public @Nullable RawRecord next() throws IOException, DatabaseError {
    RawRecord cut = second == null ? scan() : second;
    second = null;
    return cut != null && cut.line() == 1 && ending == Ending.CR && !header ? confirmed(cut) : cut;
  }

  @Override
  public List<String> warnings() {
    return warnings;
  }

  /** A first CR was no line end if the next one is an LF. The record then runs up to that. */
  private RawRecord confirmed(RawRecord first) throws IOException, DatabaseError {
    endingUnconfirmed = true;
    RawRecord rest = scan();
    endingUnconfirmed = false;
    if (rest == null || ending == Ending.CR) {
      second = rest;
      return first;
    }
    ByteBuffer whole = ByteBuffer.allocate(first.bytes().length + 1 + rest.bytes().length);
    whole.put(first.bytes()).put((byte) '\r').put(rest.bytes());
    line--;
    return new RawRecord(
        whole.array(),
        1,
        first.breaks() + rest.breaks(),
        "the record has CR, but its line ends with " + ending);
  }

  private @Nullable RawRecord scan() throws IOException, DatabaseError {
    fields = 1;
    strayQuote = false;
    firstBreak = null;
    breaks = 0;
    quoted = false;
    flaw = null;
    if (ended || (csv && olderMarker && markerAt(0))) {
      return last(0);
    }
    for (int at = skipPlain(0); ; at = skipPlain(at)) {
      int next = input.at(at);
      if (next < 0) {
        flaw = quoted ? OPEN_QUOTE : flaw;
        return firstBreak != null && (quoted || runaway()) ? cutAt(firstBreak) : last(at);
      }
      if (!special[next]) {
        continue;
      }
      if (next >= 0x80) {
        at += pairing.joins((byte) next, input.at(at + 1)) ? 2 : 1;
      } else if (next == '\n' || next == '\r') {
        Ending found = next == '\n' ? Ending.LF : afterReturn(at);
        int length = found == Ending.CRLF ? 2 : 1;
        if (!quoted && endsRecord(found)) {
          return firstBreak != null && runaway() ? cutAt(firstBreak) : cut(at, length);
        }
        if (firstBreak == null && quoted && mayCutAt(found)) {
          firstBreak = new Break(at, length, breaks);
        } else if (firstBreak != null && strayQuote && at > MAX_BYTES_AFTER_STRAY_QUOTE) {
          return cutAt(firstBreak);
        }
        breaks += found != Ending.CR || ending == Ending.CR ? 1 : 0;
        at += length;
      } else if (csv) {
        at += quoting(next, at);
      } else if (markerAt(at) && (olderMarker || at == 0)) {
        return last(at);
      } else if (input.at(at + 1) < 0) {
        // The server drops a backslash that has nothing to escape.
        return last(at);
      } else {
        at += escaped(input.at(at + 1));
      }
    }
  }

  /** Under another escape, every line could open a quote that takes in all the others. */
  private boolean mayCutAt(Ending found) {
    return escape == quote && !(header && line == 1) && (ending == null || ending == found);
  }

  /** Whether the record is malformed, and its lines were joined by a quote inside a value. */
  private boolean runaway() {
    return strayQuote && (flaw != null || fields != width);
  }

  /** Ends the record with its first line, so that the others are read again. */
  private RawRecord cutAt(Break end) throws DatabaseError {
    flaw = OPEN_QUOTE;
    breaks = end.earlier();
    return cut(end.at(), end.length());
  }

  /** Steps over ordinary bytes that have arrived, and counts the fields that they end. */
  private int skipPlain(int offset) {
    int at = input.skip(offset, special, delimiter);
    fields += quoted ? 0 : input.delimitersSkipped();
    return at;
  }

  /** Takes a CSV quote or escape, and gives the number of bytes taken. */
  private int quoting(int next, int at) throws IOException, DatabaseError {
    if (quoted && next == escape && escape != quote) {
      int following = input.at(at + 1);
      return following == quote || following == escape ? 2 : 1;
    }
    if (next == quote) {
      int before = at == 0 ? delimiter : input.at(at - 1);
      strayQuote |= !mayAdjoinQuote(quoted ? input.at(at + 1) : before);
      quoted = !quoted;
    } else if (next == delimiter && !quoted) {
      fields++;
    }
    return 1;
  }

  /** Whether this may come just outside a quoted value. */
  private boolean mayAdjoinQuote(int outside) {
    return outside < 0
        || outside == delimiter
        || outside == quote
        || outside == ' '
        || outside == '\n'
        || outside == '\r';
  }

  /** Takes a backslash before this byte, and gives the number of bytes taken. */
  private int escaped(int following) {
    if (following == '.') {
      flaw = "the record has \\. in it, which may only end the data";
    }
    breaks += following == '\n' ? 1 : 0;
    return following >= 0x80 ? 1 : 2;
  }

  private Ending afterReturn(int at) throws IOException, DatabaseError {
    return (ending == null || ending == Ending.CRLF || endingUnconfirmed)
            && input.at(at + 1) == '\n'
        ? Ending.CRLF
        : Ending.CR;
  }

  /** A line end of another kind is taken as part of a value, unless all fields have come. */
  private boolean endsRecord(Ending found) {
    if (ending == null || ending == found || endingUnconfirmed) {
      ending = found;
      return true;
    }
    flaw = "the record has %s, but the first line ends with %s".formatted(found, ending);
    return found == Ending.LF && fields >= width;
  }

  /** Whether a backslash, a full stop and the end of a line come here. */
  private boolean markerAt(int at) throws IOException, DatabaseError {
    if (input.at(at) != '\\' || input.at(at + 1) != '.') {
      return false;
    }
    int next = input.at(at + 2);
    if (ending == null) {
      return next == '\n' || next == '\r';
    }
    return next == (ending == Ending.LF ? '\n' : '\r')
        && (ending != Ending.CRLF || input.at(at + 3) == '\n');
  }

  private @Nullable RawRecord last(int length) throws IOException, DatabaseError {
    boolean loneBackslash = !ended && !csv && input.at(length) == '\\' && input.at(length + 1) < 0;
    RawRecord cut = length == 0 && !loneBackslash ? null : cut(length, 0);
    ended = true;
    if (input.drain() > MARKER_BYTES) {
      long at = cut == null ? line : line - 1;
      // Only on a line of its own in text can it not have been meant as a value.
      if (csv || cut != null) {
        throw unreadable(
            "The server would take the \\. on line %d for the end of the data, and drop what follows. No row was stored. %s"
                .formatted(at, csv ? "Put it in quotes." : "Double its backslash."));
      }
      warnings.add(
          "The \\. on line %d ends the data, as it does on the server. What follows it was not loaded."
              .formatted(at));
    }
    return cut;
  }

  private RawRecord cut(int length, int endingBytes) throws DatabaseError {
    String why = flaw == null ? RecordSplitter.miscount(fields, width) : flaw;
    if (why == null && strayQuote && breaks > 0) {
      why = "quotes inside values join " + (breaks + 1) + " lines into one record";
    }
    RawRecord cut = new RawRecord(input.take(length, endingBytes), line, breaks, why);
    if (header && line == 1 && (quoted || strayQuote)) {
      checkHeader(cut.bytes());
    }
    line += 1 + breaks;
    return cut;
  }

  /** The server would skip a header unread, and with it the rows that its stray quote takes in. */
  private void checkHeader(byte[] bytes) throws DatabaseError {
    for (byte each : bytes) {
      if (each == '\n' || each == '\r') {
        throw unreadable(
            "A quote in the header is not closed on line 1, so the server would skip %s. No row was stored. Close or remove that quote."
                .formatted(quoted ? "all the data" : "the lines up to the next quote"));
      }
    }
  }

  private static DatabaseError unreadable(String message) {
    return DatabaseError.own("22P04", message);
  }
}
