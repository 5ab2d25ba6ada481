/** Loaded by Spring Boot alone. */
@NullMarked
package dev.winnow.internal.spring;

import org.jspecify.annotations.NullMarked;
