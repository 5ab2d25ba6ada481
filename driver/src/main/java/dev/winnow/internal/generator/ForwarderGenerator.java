package dev.winnow.internal.generator;

import static net.bytebuddy.matcher.ElementMatchers.definedMethod;
import static net.bytebuddy.matcher.ElementMatchers.is;
import static net.bytebuddy.matcher.ElementMatchers.named;

import java.io.File;
import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.Map;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.ClassFileVersion;
import net.bytebuddy.description.modifier.TypeManifestation;
import net.bytebuddy.description.modifier.Visibility;
import net.bytebuddy.dynamic.DynamicType;
import net.bytebuddy.implementation.Implementation;
import net.bytebuddy.implementation.InvocationHandlerAdapter;
import net.bytebuddy.implementation.MethodCall;

/**
 * Writes a subclass of each wrapper that forwards every JDBC method which the wrapper itself leaves
 * alone. Default methods are among them: unforwarded, they would compile, and then throw or do
 * nothing.
 */
public final class ForwarderGenerator {
  private static final String PACKAGE = "dev.winnow.internal.wrapper.";

  /** The wrapper's field that holds the vendor's object as this type. */
  private static final Map<Class<?>, String> FIELDS =
      Map.of(PreparedStatement.class, "prepared", CallableStatement.class, "callable");

  private ForwarderGenerator() {}

  /** Takes the folder of compiled classes. */
  public static void main(String[] arguments) throws IOException, ClassNotFoundException {
    File classes = new File(arguments[0]);
    generate("ForwardingConnection", "ConnectionWrapper", Connection.class, classes);
    generate("ForwardingStatement", "StatementWrapper", Statement.class, classes);
    generate("ForwardingPrepared", "PreparedWrapper", PreparedStatement.class, classes);
    generate("ForwardingCallable", "PreparedWrapper", CallableStatement.class, classes);
    generate("ForwardingEntityUpdate", "EntityUpdateWrapper", PreparedStatement.class, classes);
    generate("ForwardingInsert", "InsertWrapper", PreparedStatement.class, classes);
    generate("ForwardingCallableInsert", "InsertWrapper", CallableStatement.class, classes);
    generate("ForwardingResultSet", "ResultSetWrapper", ResultSet.class, classes);
    generate("ForwardingMetaData", "MetaDataWrapper", DatabaseMetaData.class, classes);
  }

  private static void generate(String name, String wrapperName, Class<?> api, File classes)
      throws IOException, ClassNotFoundException {
    Class<?> wrapper =
        Class.forName(PACKAGE + wrapperName, false, ForwarderGenerator.class.getClassLoader());
    DynamicType.Builder<?> builder =
        new ByteBuddy(ClassFileVersion.JAVA_V17)
            .subclass(wrapper)
            .name(PACKAGE + name)
            .modifiers(Visibility.PACKAGE_PRIVATE, TypeManifestation.FINAL)
            .implement(api);
    for (Method method : api.getMethods()) {
      if (!Modifier.isStatic(method.getModifiers()) && !written(wrapper, method)) {
        builder = builder.method(definedMethod(is(method))).intercept(body(wrapperName, method));
      }
    }
    try (DynamicType.Unloaded<?> type = builder.make()) {
      type.saveIn(classes);
    }
  }

  private static boolean written(Class<?> wrapper, Method method) {
    try {
      return !wrapper
          .getMethod(method.getName(), method.getParameterTypes())
          .getDeclaringClass()
          .isInterface();
    } catch (NoSuchMethodException ofAnotherInterface) {
      return false;
    }
  }

  private static Implementation body(String wrapperName, Method method) {
    if (wrapperName.equals("InsertWrapper")
        && method.getDeclaringClass() == PreparedStatement.class
        && method.getName().startsWith("set")) {
      return InvocationHandlerAdapter.toField("setters");
    }
    MethodCall forward =
        MethodCall.invoke(method)
            .onField(FIELDS.getOrDefault(method.getDeclaringClass(), "vendor"))
            .withAllArguments();
    if (method.getReturnType() == ResultSet.class) {
      return MethodCall.invoke(named("wrapResult")).withMethodCall(forward);
    }
    // A cursor comes back from getObject, and knows the vendor's statement.
    return method.getReturnType() == Object.class
        ? MethodCall.invoke(named("wrapIfCursor")).withMethodCall(forward)
        : forward;
  }
}
