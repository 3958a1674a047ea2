plugins {
    java
    id("io.github.cldoctor") version "0.1.0"
}

dependencies {
    implementation("org.skyscreamer:jsonassert:1.5.1")
    implementation(project(":core"))
}
