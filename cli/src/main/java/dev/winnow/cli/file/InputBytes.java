package dev.winnow.cli.file;

import dev.winnow.cli.command.Failure;
import dev.winnow.internal.backend.TemporaryFile;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.EOFException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.ClosedChannelException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.LongConsumer;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/** The bytes of one input, gzipped or not. They can be read any number of times, even a pipe's. */
public final class InputBytes implements Closeable {
  private static final int BUFFER = 1 << 16;

  private final Path path;
  private final String name;
  private final @Nullable PipeCopy pipe;
  // Ends the readings that other threads have begun.
  private volatile boolean closed;

  /** The path {@code -} is standard input. */
  public InputBytes(Path path) throws IOException {
    this(path, path.toString());
  }

  /** A file that the user knows by another name. */
  public InputBytes(Path path, String name) throws IOException {
    boolean standardInput = path.toString().equals("-");
    this.path = path;
    this.name = standardInput ? "standard input" : name;
    this.pipe =
        standardInput
            ? new PipeCopy(System.in)
            : Files.isRegularFile(path) ? null : new PipeCopy(Files.newInputStream(path));
  }

  public String name() {
    return name;
  }

  /** As it is stored; -1 for a pipe. */
  public long size() throws IOException {
    return pipe == null ? Files.size(path) : -1;
  }

  /** Whether a reading never waits for another program, so that any thread may do it. */
  public boolean atHand() {
    return pipe == null || pipe.ended;
  }

  /**
   * Reads from the start.
   *
   * @param progress is told of the stored bytes as they are read
   */
  public InputStream open(LongConsumer progress) throws IOException {
    InputStream stored =
        new FilterInputStream(pipe == null ? Files.newInputStream(path) : pipe.fromStart()) {
          @Override
          public int read(byte[] into, int offset, int length) throws IOException {
            if (closed) {
              throw new ClosedChannelException();
            }
            int count = super.read(into, offset, length);
            progress.accept(Math.max(0, count));
            return count;
          }

          /** GZIPInputStream takes 0 for the end, and would drop the file's later members. */
          @Override
          public int available() {
            return 1;
          }
        };
    InputStream in = new BufferedInputStream(stored, BUFFER);
    try {
      in.mark(2);
      boolean gzipped = (in.read() | in.read() << Byte.SIZE) == GZIPInputStream.GZIP_MAGIC;
      in.reset();
      return gzipped ? new GZIPInputStream(in, BUFFER) : in;
    } catch (IOException failure) {
      in.close();
      throw unreadable(failure);
    }
  }

  /** Its first bytes, or as many as it has. */
  public byte[] head(int count) throws IOException {
    try (InputStream in = open(bytes -> {})) {
      return in.readNBytes(count);
    } catch (ZipException | EOFException damaged) {
      throw unreadable(damaged);
    }
  }

  /** The file itself, for a format that is not read from start to end. */
  public Path file() throws IOException {
    if (pipe == null) {
      try (InputStream stored = Files.newInputStream(path)) {
        if (Arrays.equals(stored.readNBytes(2), head(2))) {
          return path;
        }
      }
    }
    throw Failure.fatal(
        name
            + " is in a format that cannot be read from a pipe or through gzip. Save it as a file, and name that.");
  }

  /** An export that failed often leaves such a file. */
  public Failure empty() {
    return Failure.fatal(
        name + " is empty. Check the program that wrote it, or leave it out of the load.");
  }

  public Failure unreadable(IOException failure) {
    return Failure.fatal(
        failure instanceof ZipException || failure instanceof EOFException
            ? name + " is a gzip file that is damaged or cut short. Fetch it again."
            : "Cannot read " + name + ": " + failure.getMessage());
  }

  @Override
  public void close() throws IOException {
    closed = true;
    if (pipe != null) {
      pipe.close();
    }
  }

  /** Keeps what has been read from a pipe in a temporary file, for those who read it again. */
  private static final class PipeCopy implements Closeable {
    private final InputStream pipe;
    private final TemporaryFile copy = new TemporaryFile();
    private final byte[] buffer = new byte[1 << 16];
    private boolean ended;

    PipeCopy(InputStream pipe) throws IOException {
      this.pipe = pipe;
    }

    InputStream fromStart() {
      return new InputStream() {
        private long position;

        @Override
        public int read() throws IOException {
          byte[] one = new byte[1];
          return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
          if (position == copy.size() && !fetch()) {
            return -1;
          }
          int count = (int) Math.min(length, copy.size() - position);
          synchronized (copy) {
            copy.read(position, into, offset, count);
          }
          position += count;
          return count;
        }
      };
    }

    private boolean fetch() throws IOException {
      int count = ended ? -1 : pipe.read(buffer);
      ended = count < 0;
      if (!ended) {
        copy.append(buffer, count);
      }
      return !ended;
    }

    @Override
    public void close() throws IOException {
      copy.close();
      if (!pipe.equals(System.in)) {
        pipe.close();
      }
    }
  }
}
