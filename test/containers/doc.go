// Package containers holds cldoctor to the real Tomcat, Jetty, Spring Boot, Flink,
// Spark and Kafka Connect, and to the JVM's module system. No server opens a port.
//
// The tests need Java and Maven, and so the build tag oracle or field.
package containers
