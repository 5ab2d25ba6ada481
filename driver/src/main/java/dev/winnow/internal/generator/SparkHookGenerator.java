package dev.winnow.internal.generator;

import static net.bytebuddy.matcher.ElementMatchers.named;

import dev.winnow.internal.spark.DialectUrls;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.Method;
import java.util.List;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.ClassFileVersion;
import net.bytebuddy.description.modifier.TypeManifestation;
import net.bytebuddy.description.modifier.Visibility;
import net.bytebuddy.description.type.TypeDescription;
import net.bytebuddy.dynamic.DynamicType;
import net.bytebuddy.implementation.EqualsMethod;
import net.bytebuddy.implementation.FixedValue;
import net.bytebuddy.implementation.MethodCall;

/**
 * Writes the classes that Spark finds through the service files. They extend Spark's own, so to
 * compile them would make every build download Spark. Here Spark's classes are outlines that hold
 * what the subclasses refer to, and are never saved.
 */
public final class SparkHookGenerator {
  private static final String SPARK = "org.apache.spark.sql.jdbc.";
  private static final List<String> DIALECTS =
      List.of(
          "MySQLDialect", "PostgresDialect", "H2Dialect", "OracleDialect", "MsSqlServerDialect");
  private static final ByteBuddy BYTE_BUDDY = new ByteBuddy(ClassFileVersion.JAVA_V17);

  private SparkHookGenerator() {}

  /** Takes the folder of compiled classes. */
  public static void main(String[] arguments) throws IOException, NoSuchMethodException {
    File classes = new File(arguments[0]);
    for (String name : DIALECTS) {
      dialect(name).make().saveIn(classes);
    }
  }

  /**
   * Takes Winnow URLs, and inherits all else. Spark 3, whose dialects are final, never reads their
   * service file.
   */
  private static DynamicType.Builder<?> dialect(String name) throws NoSuchMethodException {
    Method asVendorUrl = DialectUrls.class.getMethod("asVendorUrl", String.class);
    return subclass(
            outline(SPARK + name)
                .defineMethod("canHandle", boolean.class, Visibility.PUBLIC)
                .withParameters(String.class)
                .intercept(FixedValue.value(false)))
        .method(named("canHandle"))
        .intercept(
            MethodCall.invokeSelf()
                .onSuper()
                .withMethodCall(MethodCall.invoke(asVendorUrl).withAllArguments()))
        // A Scala case class equals its subclasses, and Spark keeps one of two equal dialects.
        .method(named("equals"))
        .intercept(EqualsMethod.isolated())
        .defineMethod("canEqual", boolean.class, Visibility.PUBLIC)
        .withParameters(Object.class)
        .intercept(MethodCall.invoke(named("equals")).withAllArguments());
  }

  private static DynamicType.Builder<?> outline(String name) {
    return BYTE_BUDDY.subclass(Object.class).name(name);
  }

  private static DynamicType.Builder<?> subclass(DynamicType.Builder<?> outline) {
    TypeDescription parent = outline.make().getTypeDescription();
    return BYTE_BUDDY
        .subclass(parent)
        .name(DialectUrls.class.getPackageName() + ".Winnow" + parent.getSimpleName())
        .modifiers(Visibility.PUBLIC, TypeManifestation.FINAL);
  }
}
