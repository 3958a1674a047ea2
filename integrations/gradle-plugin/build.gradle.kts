plugins {
    `java-gradle-plugin`
    `maven-publish`
}

group = "io.github.cldoctor"
version = "0.1.0"

sourceSets.main {
    java.srcDir("../common/src/main/java")
}

java {
    targetCompatibility = JavaVersion.VERSION_1_8
    sourceCompatibility = JavaVersion.VERSION_1_8
}

tasks.compileJava {
    options.encoding = "UTF-8"
    options.compilerArgs.add("-Xlint:all,-options,-classfile")
}

gradlePlugin {
    plugins.create("cldoctor") {
        id = "io.github.cldoctor"
        implementationClass = "io.github.cldoctor.gradle.CldoctorPlugin"
    }
}

tasks.processResources {
    val coordinates = "${project.group}:${project.name}:${project.version}"
    inputs.property("coordinates", coordinates)
    filesMatching("cldoctor-plugin.properties") { expand("coordinates" to coordinates) }
}

// scripts/install-plugins.sh names the binary that is published with the plugin.
providers.gradleProperty("binary.file").orNull?.let { binary ->
    publishing.publications.withType<MavenPublication>().configureEach {
        if (name == "pluginMaven") {
            artifact(file(binary)) {
                classifier = providers.gradleProperty("binary.platform").get()
                extension = "exe"
            }
        }
    }
}
