package dev.winnow.cli.load;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The order of tables and rows, the stop, and going on after it. */
class HierarchiesTest extends LoadCases {
  private static final String PARENTS = "id,name\n1,a\n2,b\n3,c\n";
  private static final String CHILDREN = "id,pid,qty\n1,3,1\n2,2,x\n3,1,1\n4,2,1\n5,1\n";

  @Test
  void unsortedFilesStopOnAWholeHierarchyAndGoOnOnceMended() throws Exception {
    String[] arguments = {
      "--json",
      "-o",
      "stopOnErrors=1",
      "-o",
      "checkpoint=job",
      file("c.csv", CHILDREN),
      file("p.csv", PARENTS)
    };
    assertThat(load(arguments)).isEqualTo(3);
    assertThat(out)
        .contains(
            "\"status\":\"stopped\"",
            "\"table\":\"P\",\"read\":3,\"written\":1,\"rejected\":0,\"dropped\":2");
    assertThat(rows("SELECT p.id, c.id FROM p LEFT JOIN c ON pid = p.id")).containsExactly("1|3");

    file("c.csv", CHILDREN.replace("x", "7") + "6,3,1\n");
    loaded(arguments);
    assertThat(out)
        .contains("\"read\":9,\"written\":6,\"rejected\":0,\"dropped\":0,\"passed_over\":3");
    assertThat(rows("SELECT id FROM c ORDER BY id")).containsExactly("1", "2", "3", "4", "6");
  }

  @Test
  void childrenFollowTheirParentsIntoLaterRounds() throws Exception {
    String parents =
        IntStream.rangeClosed(1, 100_003).mapToObj(id -> id + ",a\n").collect(Collectors.joining());
    String children = "id,pid,qty\n1,100003,1\n2,100002,0\n3,5,1\n4,100001,1\n";
    assertThat(
            load(
                "-o", "maxErrors=0", file("c.csv", children), file("p.csv", "id,name\n" + parents)))
        .isEqualTo(3);
    assertThat(rows("SELECT COUNT(*), MAX(id) FROM p")).containsExactly("100001|100001");
    assertThat(rows("SELECT id FROM c ORDER BY id")).containsExactly("3", "4");
  }

  @Test
  void lookupsComeFirstAndStay() throws Exception {
    execute("CREATE TABLE z (id INT PRIMARY KEY); ALTER TABLE c ADD zid INT REFERENCES z (id)");
    assertThat(
            load(
                "-o",
                "maxErrors=0",
                file("p.csv", PARENTS),
                file("c.csv", "id,pid,zid\n1,2,9\n2,1,1"),
                file("z.csv", "id\n1\n2")))
        .isEqualTo(3);
    assertThat(rows("SELECT (SELECT COUNT(*) FROM z), (SELECT COUNT(*) FROM p), id FROM c"))
        .containsExactly("2|1|2");
  }

  @Test
  void aTableThatLinksToItselfLoadsInAnyOrderFromSeveralFiles() throws Exception {
    execute("CREATE TABLE staff (id INT PRIMARY KEY, boss INT REFERENCES staff (id))");
    loaded(
        file("staff-1.csv", "id,boss\n1,2\n4,9\n2,3\n5,4\n"),
        file("staff-2.csv", ""),
        file("staff-3.csv", "boss,id\n3,3\n"));
    assertThat(rows("SELECT id FROM staff ORDER BY id")).containsExactly("1", "2", "3");
    assertThat(rejects()).containsExactly("STAFF 2:3 MISSING_PARENT", "STAFF 4:5 PARENT_REJECTED");
  }

  @Test
  void theNestedChildrenOfARepeatDoNotJoinTheFirst() throws Exception {
    loaded(
        file(
            "p.jsonl",
            """
            {"id":1,"name":"a"}
            {"id":1,"name":"b","c":[{"id":1}]}
            {"id":2,"name":"c","c":[{"id":2},{"id":3,"pid":7}]}"""));
    assertThat(rows("SELECT id, pid FROM c")).containsExactly("2|2");
    assertThat(rejects())
        .containsExactlyInAnyOrder(
            "P 2:2 DUPLICATE_KEY", "C 2:2 PARENT_REJECTED", "C 3:3 BAD_VALUE");
  }
}
