package dev.winnow.cli.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.argumentSet;

import dev.winnow.cli.Winnow;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A plan that would fill the heap is refused, however small its file. A large one is read. */
class HugePlansTest extends PlanCases {
  private static final String VALUES = "a plan may have 300,000 keys and values";
  private static final String CHARACTERS = "a plan may have 16,000,000 characters";

  static Stream<Arguments> hugePlans() {
    String million = "x".repeat(1_000_000);
    return Stream.of(
        argumentSet(
            "an aliased text",
            tasks("{sql: &s " + million + "}" + ", {sql: *s}".repeat(900)),
            CHARACTERS),
        argumentSet(
            "an aliased list",
            tasks("&t {command: [a" + ", a".repeat(1_000) + "]}" + ", *t".repeat(900)),
            VALUES),
        argumentSet(
            "defaults that double",
            "variables: {v0: xx, "
                + each(60, n -> "v%d: '${v%2$d}${v%2$d}'".formatted(n + 1, n))
                + "}\n"
                + tasks("{sql: a}"),
            CHARACTERS),
        argumentSet(
            "a variable in many tasks",
            "variables: {v: " + million + "}\n" + tasks(each(900, n -> "{sql: '${v}'}")),
            CHARACTERS),
        argumentSet(
            "a long table with many files",
            tasks("{load: {? " + million + " : [a" + ", a".repeat(900) + "]}}"),
            CHARACTERS),
        argumentSet(
            "long options under many tasks",
            "options: {rejectFile: "
                + "x".repeat(90_000)
                + "}\n"
                + tasks(each(900, n -> "{sql: a, options: {job: j}}")),
            CHARACTERS),
        argumentSet(
            "many columns in one text",
            tasks(
                "&t {load: a, format: {skip-column: 'a"
                    + ",a".repeat(20_000)
                    + "'}}"
                    + ", *t".repeat(300)),
            VALUES),
        argumentSet(
            "a deep date format",
            tasks("{load: a, format: {date-format: '" + "[".repeat(90_000) + "'}}"),
            "A date format needs"),
        argumentSet(
            "a long setting",
            "options: {hierarchy: '" + each(9_000, n -> "t" + n + "(a)->p(b)") + "'}\nserial: []",
            "line 3: options may have 100,000 characters"));
  }

  @ParameterizedTest
  @MethodSource("hugePlans")
  void isRefused(String steps, String message) throws Exception {
    plan(steps);

    assertThat(winnow("check").exits(2).err()).contains(message);
  }

  @Test
  void aTaskFailsOnceItsVariablesHaveGrownTooLong() throws Exception {
    plan(
        "variables: {v: xx}\n"
            + tasks("<first>, " + each(60, n -> "{set: {v: '${v}${v}'}}") + ", <last>"));

    assertThat(winnow("run").exits(1).out()).contains(CHARACTERS);
    assertThat(ran()).containsExactly("first");
  }

  @Test
  void aSmallHeapRefusesALongListAndReadsTheLargestOrdinaryPlan() throws Exception {
    plan("serial: [a" + ",a".repeat(1_000_000) + "]");
    assertThat(checkInSmallHeap(2)).contains("line 3: " + VALUES);

    plan(
        tasks(
            "{load: plan.yaml, options: &o {stopOnErrors: 5}, format: &f {delimiter: ';', trim: true}},\n"
                + each(
                    9_990,
                    "{name: table %1$d, load: {t%1$d: plan.yaml}, mode: upsert, options: *o, format: *f}\n"
                        ::formatted)));
    assertThat(checkInSmallHeap(0)).contains("well formed", "991 tasks");
  }

  private String checkInSmallHeap(int exitCode) throws Exception {
    Process check =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx256m",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                Winnow.class.getName(),
                "plan",
                "check",
                folder.resolve("plan.yaml").toString())
            .redirectErrorStream(true)
            .start();
    String output = new String(check.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    assertThat(check.waitFor()).as(output).isEqualTo(exitCode);
    return output;
  }

  private static String tasks(String items) {
    return "serial: [{name: a, scenario: [{name: b, tasks: [" + items + "]}]}]";
  }

  private static String each(int count, IntFunction<String> item) {
    return IntStream.range(0, count).mapToObj(item).collect(Collectors.joining(", "));
  }
}
