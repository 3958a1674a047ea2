# The published web applications that test/containers checks.
APT_PACKAGES += tomcat10-docs tomcat10-examples
