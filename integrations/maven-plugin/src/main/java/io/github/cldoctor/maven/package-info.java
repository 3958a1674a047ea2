/** The Maven plugin, which hands a module's resolved class path to the cldoctor binary. */
package io.github.cldoctor.maven;
