package dev.foghorn.lab.probe;

import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.address.Mac;
import java.util.Optional;

/** An ARP request or a Neighbor Solicitation, whichever suits the address. */
public record Question(IpAddress address, Optional<Mac> unicastTo, Sender sender) {
    /** How much the asker says about itself. */
    public enum Sender {
        NAMED,
        WITHOUT_LINK_LAYER_OPTION,
        WITHOUT_ADDRESS
    }

    /** Broadcast for ARP, and to the solicited-node group for NDP. */
    public static Question whoHas(IpAddress address) {
        return new Question(address, Optional.empty(), Sender.NAMED);
    }

    /** As a host asks when it refreshes its cache. */
    public Question sentTo(Mac mac) {
        return new Question(address, Optional.of(mac), sender);
    }

    /** RFC 4861 §7.2.2 allows this in a unicast solicitation. */
    public Question withoutLinkLayerOption() {
        return new Question(address, unicastTo, Sender.WITHOUT_LINK_LAYER_OPTION);
    }

    /** As a host asks before it takes an address: an ARP probe (RFC 5227), or duplicate address detection. */
    public Question asProbe() {
        return new Question(address, unicastTo, Sender.WITHOUT_ADDRESS);
    }
}
