package dev.winnow.proxy.mysql;

import dev.winnow.proxy.Fuzzing;
import dev.winnow.proxy.mysql.statement.PacketTarget;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MySqlFuzzTest {
  @TempDir Path folder;

  @Test
  void thePacketDecodersSurvive() throws Exception {
    Fuzzing.run(
        PacketTarget.class,
        List.of(
            "\7\0\0\1\0\1\2\2\0\0\0",
            "\14\0\0\1\377\1\4#42000abc",
            "\32\0\0\2\3def\0\0\0\1a\0\14-\0\0\0\0\0\3\0\0\0\0\0\2\0\0\3\0011",
            "\45\0\0\0\27\1\0\0\0\0\1\0\0\0\0\1\3\200\14\0\366\0\1\0\0\0\7\352\7\1\2\3\4\5\0031.5"),
        folder);
  }

  @Test
  void theSplitterAndTheFileReaderSurvive() throws Exception {
    List<String> seeds = new ArrayList<>();
    for (char manner = 0; manner < 8; manner++) {
      seeds.add(
          manner
              + "INSERT INTO t VALUES (1,'\225\\;'),(_binary'\377',\"\"); /*!1 SET a=1*/; -- ;\nCOMMIT");
      seeds.add(
          manner
              + "LOAD DATA LOCAL INFILE 'f' INTO TABLE t FIELDS TERMINATED BY 0x2c ENCLOSED BY '\"' LINES STARTING BY 'a' IGNORE 1 LINES (a,@b) SET c=@b");
    }
    Fuzzing.run(TextTarget.class, seeds, folder);
  }
}
