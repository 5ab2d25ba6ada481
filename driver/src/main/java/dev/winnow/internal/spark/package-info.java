/** What Winnow does for Spark. {@code SparkHookGenerator} writes the classes that Spark calls. */
@NullMarked
package dev.winnow.internal.spark;

import org.jspecify.annotations.NullMarked;
