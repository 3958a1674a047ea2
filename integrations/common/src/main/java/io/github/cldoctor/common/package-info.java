/** What the Maven and Gradle plugins share. Each compiles its own copy. */
package io.github.cldoctor.common;
