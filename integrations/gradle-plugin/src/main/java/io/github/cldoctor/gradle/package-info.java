/** The Gradle plugin, which hands a project's resolved class path to the cldoctor binary. */
package io.github.cldoctor.gradle;
