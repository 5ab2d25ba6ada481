/** Loaded by Spark alone. {@code SparkHookGenerator} writes the classes that Spark calls. */
@NullMarked
package dev.winnow.internal.spark;

import org.jspecify.annotations.NullMarked;
