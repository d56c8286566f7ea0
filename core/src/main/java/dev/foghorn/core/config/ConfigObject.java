package dev.foghorn.core.config;

/** A configuration object as it was written, not yet checked. */
public sealed interface ConfigObject
        permits PoolSpec,
                L2Advertisement,
                BgpPeerSpec,
                BgpAdvertisementSpec,
                BfdProfileSpec,
                CommunitySpec,
                PasswordSecret {
    Metadata metadata();

    default String name() {
        return metadata().ref().name();
    }
}
