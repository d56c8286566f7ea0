package dev.foghorn.core.config;

import dev.foghorn.core.bgp.Password;
import java.util.Optional;

/** A Secret of type {@code kubernetes.io/basic-auth}. */
public record PasswordSecret(Metadata metadata, Optional<Password> password) implements ConfigObject {
    public static final String TYPE = "kubernetes.io/basic-auth";
}
