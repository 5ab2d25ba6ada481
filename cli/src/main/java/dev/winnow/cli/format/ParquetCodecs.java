package dev.winnow.cli.format;

import dev.winnow.cli.command.Failure;
import io.airlift.compress.Decompressor;
import io.airlift.compress.lz4.Lz4Decompressor;
import io.airlift.compress.snappy.SnappyDecompressor;
import io.airlift.compress.zstd.ZstdDecompressor;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.zip.GZIPInputStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;

/** Unpacks Parquet's pages. Its own codecs need Hadoop, or native libraries. */
record ParquetCodecs(String file) implements CompressionCodecFactory {
  @Override
  public BytesInputDecompressor getDecompressor(CompressionCodecName codec) {
    Decompressor blocks =
        switch (codec) {
          case UNCOMPRESSED, GZIP -> null;
          case SNAPPY -> new SnappyDecompressor();
          case ZSTD -> new ZstdDecompressor();
          case LZ4_RAW -> new Lz4Decompressor();
          default ->
              throw Failure.fatal(
                  "%s is packed with %s. Write it with Snappy, Zstandard, gzip or LZ4_RAW."
                      .formatted(file, codec));
        };
    return new BytesInputDecompressor() {
      @Override
      public BytesInput decompress(BytesInput page, int size) throws IOException {
        if (size > Runtime.getRuntime().maxMemory() / 4) {
          throw Failure.fatal(
              file + " has a page that this heap cannot hold. Raise -Xmx in JDK_JAVA_OPTIONS.");
        }
        if (codec == CompressionCodecName.GZIP) {
          try (InputStream in = new GZIPInputStream(page.toInputStream())) {
            return BytesInput.from(in.readNBytes(size));
          }
        }
        if (blocks == null) {
          return page;
        }
        byte[] packed = page.toInputStream().readAllBytes();
        byte[] plain = new byte[size];
        return BytesInput.from(
            plain, 0, size == 0 ? 0 : blocks.decompress(packed, 0, packed.length, plain, 0, size));
      }

      @Override
      public void decompress(ByteBuffer in, int packedSize, ByteBuffer out, int size)
          throws IOException {
        out.put(
            decompress(BytesInput.from(in.slice(in.position(), packedSize)), size)
                .toInputStream()
                .readAllBytes());
      }

      @Override
      public void release() {
        // It holds nothing outside the heap.
      }
    };
  }

  @Override
  public BytesInputCompressor getCompressor(CompressionCodecName codec) {
    throw new UnsupportedOperationException("Parquet is only read");
  }

  @Override
  public void release() {
    // As above.
  }
}
