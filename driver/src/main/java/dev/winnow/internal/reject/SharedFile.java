package dev.winnow.internal.reject;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.AclEntry;
import java.nio.file.attribute.AclEntryPermission;
import java.nio.file.attribute.AclEntryType;
import java.nio.file.attribute.AclFileAttributeView;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * An open file of lines, to which other processes may append, and which anyone may rename or
 * delete. It is never readable by everyone, from the moment that it is made or opened.
 */
final class SharedFile implements Closeable {
  private static final int MAX_TRIES = 100;
  private static final int BYTES_PER_READ = 1 << 16;
  private static final int WAIT_FOR_WRITER_MILLIS = 200;
  private static final Set<PosixFilePermission> PRIVATE =
      PosixFilePermissions.fromString("rw-------");

  /** Takes lines. */
  interface LineVisitor {
    /**
     * Takes one.
     *
     * @param end just after its line feed
     * @param tail its last bytes, a character for each
     */
    void line(long start, long end, String tail) throws IOException;
  }

  private final Path path;
  private final Object identity;
  // An interrupt would close a channel in the middle of a line. It does not close this stream.
  private final OutputStream appender;
  private final FileChannel channel;
  // For scans, each of which may read far more than it keeps.
  private byte[] piece = {};

  private SharedFile(Path path, Object identity, OutputStream appender, FileChannel channel) {
    this.path = path;
    this.identity = identity;
    this.appender = appender;
    this.channel = channel;
  }

  /** Opens an ordinary file, and makes it if it is missing. */
  static SharedFile open(Path path) throws IOException {
    for (int tries = 0; tries < MAX_TRIES; tries++) {
      SharedFile file = existing(path);
      if (file != null) {
        return file;
      }
      if (!Files.exists(path)) {
        create(path).close();
      }
    }
    throw new IOException("it keeps being moved");
  }

  /** Null if it is missing, or was moved just now. */
  static @Nullable SharedFile existing(Path path) throws IOException {
    try {
      Object identity = privateIdentity(path);
      SharedFile file = identity == null ? null : open(path, identity);
      if (file == null || file.inPlace()) {
        return file;
      }
      file.close();
      return null;
    } catch (NoSuchFileException justMoved) {
      return null;
    }
  }

  /** Neither of these can make the file, which would then be readable by everyone. */
  private static SharedFile open(Path path, Object identity) throws IOException {
    FileChannel channel = FileChannel.open(path, StandardOpenOption.READ, StandardOpenOption.WRITE);
    try {
      return new SharedFile(
          path, identity, Files.newOutputStream(path, StandardOpenOption.APPEND), channel);
    } catch (IOException failure) {
      try (channel) {
        throw failure;
      }
    }
  }

  /**
   * Opens a file to write, and makes it if it is missing. It follows a link, also one that leads
   * nowhere yet.
   */
  static FileChannel create(Path path) throws IOException {
    Set<StandardOpenOption> how = Set.of(StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    if (posix(path)) {
      return FileChannel.open(path, how, PosixFilePermissions.asFileAttribute(PRIVATE));
    }
    FileChannel.open(path, how).close();
    var access = Files.getFileAttributeView(path, AclFileAttributeView.class);
    if (access != null) {
      access.setAcl(
          List.of(
              AclEntry.newBuilder()
                  .setType(AclEntryType.ALLOW)
                  .setPrincipal(access.getOwner())
                  .setPermissions(AclEntryPermission.values())
                  .build()));
    }
    return FileChannel.open(path, how);
  }

  /** Makes a file for the same owner and group as another, who would else be locked out. */
  static void createLike(Path path, Path other) throws IOException {
    create(path).close();
    if (attributes(other) instanceof PosixFileAttributes model && !worldReadable(model)) {
      var made = Files.getFileAttributeView(path, PosixFileAttributeView.class);
      try {
        made.setGroup(model.group());
        made.setPermissions(model.permissions());
        made.setOwner(model.owner());
      } catch (FileSystemException notAllowed) {
        // Only root may give a file away. It stays this user's, and no more open than the other.
      }
    }
  }

  /** What tells the file at this path from any other, once it is private; null if there is none. */
  private static @Nullable Object privateIdentity(Path path) throws IOException {
    try {
      BasicFileAttributes file = attributes(path);
      if (file.isRegularFile() && worldReadable(file)) {
        file = makePrivate(path);
      }
      return Objects.requireNonNullElse(file.fileKey(), file.creationTime());
    } catch (NoSuchFileException missing) {
      return null;
    }
  }

  private static BasicFileAttributes makePrivate(Path path) throws IOException {
    try {
      Files.setPosixFilePermissions(path, PRIVATE);
    } catch (FileSystemException notOwner) {
      // What follows tells, also where a file system passes over the change in silence.
    }
    BasicFileAttributes file = attributes(path);
    if (worldReadable(file)) {
      throw new IOException("everyone can read it, and this user cannot change that: chmod o-r it");
    }
    return file;
  }

  private static BasicFileAttributes attributes(Path path) throws IOException {
    return posix(path)
        ? Files.readAttributes(path, PosixFileAttributes.class)
        : Files.readAttributes(path, BasicFileAttributes.class);
  }

  private static boolean worldReadable(BasicFileAttributes file) {
    return file instanceof PosixFileAttributes posix
        && posix.permissions().contains(PosixFilePermission.OTHERS_READ);
  }

  private static boolean posix(Path path) {
    return path.getFileSystem().supportedFileAttributeViews().contains("posix");
  }

  /** Whether it is usable, and is still what its path names. */
  boolean inPlace() throws IOException {
    return usable() && identity.equals(privateIdentity(path));
  }

  Path path() {
    return path;
  }

  /** What tells it from any other file. */
  Object identity() {
    return identity;
  }

  /** False once an interrupt has closed it. */
  boolean usable() {
    return channel.isOpen();
  }

  long size() throws IOException {
    return channel.size();
  }

  /**
   * Appends whole lines in one write. A writer that fails just before it can spoil the first.
   *
   * @param size the file's, as it has just been read
   */
  void append(ByteBuffer lines, long size) throws IOException {
    ByteBuffer all =
        endsInMidLine(size)
            ? ByteBuffer.allocate(1 + lines.remaining()).put((byte) '\n').put(lines).flip()
            : lines;
    appender.write(all.array(), all.arrayOffset() + all.position(), all.remaining());
  }

  /** As many of these bytes as the file has. */
  byte[] read(long from, long to) throws IOException {
    byte[] bytes = new byte[Math.toIntExact(to - from)];
    int got = read(from, bytes, bytes.length);
    return got < bytes.length ? Arrays.copyOf(bytes, got) : bytes;
  }

  private int read(long from, byte[] into, int most) throws IOException {
    ByteBuffer bytes = ByteBuffer.wrap(into, 0, most);
    for (int got = 0; got >= 0 && bytes.hasRemaining(); ) {
      got = channel.read(bytes, from + bytes.position());
    }
    return bytes.position();
  }

  void overwrite(long from, byte[] bytes) throws IOException {
    ByteBuffer left = ByteBuffer.wrap(bytes);
    while (left.hasRemaining()) {
      channel.write(left, from + left.position());
    }
  }

  /** Visits the lines that end from here on, and have at least so many bytes. */
  void scan(long from, int tailLength, LineVisitor visitor) throws IOException {
    long size = size();
    long start = from;
    for (long at = from; at < size; at += BYTES_PER_READ) {
      int wanted = (int) Math.min(size - at, BYTES_PER_READ);
      piece = piece.length < wanted ? new byte[Math.min(2 * wanted, BYTES_PER_READ)] : piece;
      int length = read(at, piece, wanted);
      for (int i = lineEnd(piece, 0, length); i <= length; i = lineEnd(piece, i, length)) {
        long end = at + i;
        if (end - start >= tailLength) {
          visitor.line(
              start,
              end,
              i >= tailLength
                  ? new String(piece, i - tailLength, tailLength, StandardCharsets.ISO_8859_1)
                  : new String(read(end - tailLength, end), StandardCharsets.ISO_8859_1));
        }
        start = end;
      }
    }
  }

  /** Just after the next line feed; past the length if there is none. */
  private static int lineEnd(byte[] bytes, int from, int length) {
    int at = from;
    while (at < length && bytes[at] != '\n') {
      at++;
    }
    return at + 1;
  }

  void sync() throws IOException {
    // That includes its length. Its times need not outlast a crash.
    channel.force(false);
  }

  @Override
  public void close() throws IOException {
    try (channel) {
      appender.close();
    }
  }

  /** A crash or a full disk can leave half a line, which must not spoil the next one. */
  private boolean endsInMidLine(long size) throws IOException {
    if (size == 0 || Arrays.equals(read(size - 1, size), new byte[] {'\n'})) {
      return false;
    }
    // Another writer may be in the middle of its write, and then the file is about to grow.
    for (int waited = 0; waited < WAIT_FOR_WRITER_MILLIS && size() == size; waited++) {
      LockSupport.parkNanos(1_000_000);
    }
    return size() == size;
  }
}
