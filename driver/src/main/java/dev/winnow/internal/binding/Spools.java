package dev.winnow.internal.binding;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.TemporaryFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads one connection's streams, which can be read only once, and keeps what they held. */
public final class Spools {
  /** Whatever may still have streams bound. */
  interface Holder {
    /** Adds the temporary files that it needs, and tells whether there are any. */
    boolean collectFiles(Set<TemporaryFile> into);
  }

  private static final int MAX_IN_MEMORY = 256 << 10;

  private final List<TemporaryFile> files = new ArrayList<>();
  private final Set<Holder> holders = new HashSet<>();
  private @Nullable TemporaryFile current;

  /** The stream's bytes up to a limit: an array, or a {@link Spool} if they are many. */
  Object keep(InputStream in, long limit, Holder holder) throws IOException, DatabaseError {
    byte[] chunk = in.readNBytes((int) Math.min(limit, MAX_IN_MEMORY));
    if (chunk.length < MAX_IN_MEMORY) {
      return chunk;
    }
    TemporaryFile file = file(holder);
    long offset = file.size();
    while (chunk.length > 0) {
      append(file, chunk);
      chunk = in.readNBytes((int) Math.min(limit - (file.size() - offset), MAX_IN_MEMORY));
    }
    return new Spool(file, offset, file.size() - offset, false);
  }

  /** The reader's characters up to a limit: a string, or a {@link Spool} if they are many. */
  Object keep(Reader in, long limit, Holder holder) throws IOException, DatabaseError {
    String chunk = Lobs.read(in, (int) Math.min(limit, MAX_IN_MEMORY));
    if (chunk.length() < MAX_IN_MEMORY) {
      return chunk;
    }
    TemporaryFile file = file(holder);
    long offset = file.size();
    long length = 0;
    while (!chunk.isEmpty()) {
      ByteBuffer units = ByteBuffer.allocate(2 * chunk.length());
      units.asCharBuffer().put(chunk);
      append(file, units.array());
      length += chunk.length();
      chunk = Lobs.read(in, (int) Math.min(limit - length, MAX_IN_MEMORY));
    }
    return new Spool(file, offset, length, true);
  }

  /** Removes the files that no statement still has bound. For when no rows can be written again. */
  public void removeUnbound() {
    if (files.isEmpty()) {
      return;
    }
    Set<TemporaryFile> bound = new HashSet<>();
    holders.removeIf(holder -> !holder.collectFiles(bound));
    files.stream().filter(file -> !bound.contains(file)).forEach(TemporaryFile::close);
    files.retainAll(bound);
    current = null;
  }

  public void removeAll() {
    holders.clear();
    removeUnbound();
  }

  private TemporaryFile file(Holder holder) throws DatabaseError {
    holders.add(holder);
    if (current == null) {
      try {
        current = new TemporaryFile();
      } catch (IOException failure) {
        throw TemporaryFile.failure(failure);
      }
      files.add(current);
    }
    return current;
  }

  private static void append(TemporaryFile file, byte[] bytes) throws DatabaseError {
    try {
      file.append(bytes, bytes.length);
    } catch (IOException failure) {
      throw TemporaryFile.failure(failure);
    }
  }
}
