rootProject.name = "cldoctor-gradle-plugin"
