"""What macOS is asked directly, since OpenCV waits for no answer and names no device."""

import time
from threading import Event


def allowed(stop: Event) -> bool:
    """Whether we may use cameras. The first time, macOS asks the user, and this waits for the answer."""
    import AVFoundation as av

    def status() -> int:
        return av.AVCaptureDevice.authorizationStatusForMediaType_(av.AVMediaTypeVideo)

    if status() == av.AVAuthorizationStatusNotDetermined:
        answered = Event()
        av.AVCaptureDevice.requestAccessForMediaType_completionHandler_(av.AVMediaTypeVideo, lambda _: answered.set())
        while not (answered.is_set() or stop.is_set()):
            av.NSRunLoop.currentRunLoop().runUntilDate_(av.NSDate.date())
            time.sleep(0.05)
    return status() == av.AVAuthorizationStatusAuthorized


def devices() -> list[tuple[str, str]]:
    """Each camera's lasting identity and name, in the order in which OpenCV numbers them.

    cv2-enumerate-cameras asks a discovery session, which leaves out Desk View and tape cameras, and so shifts numbers.
    """
    import AVFoundation as av

    av.NSRunLoop.currentRunLoop().runUntilDate_(av.NSDate.date())  # news of a plugged-in camera comes this way
    kinds = av.AVMediaTypeVideo, av.AVMediaTypeMuxed
    found = [device for kind in kinds for device in av.AVCaptureDevice.devicesWithMediaType_(kind)]
    return sorted((str(device.uniqueID()), str(device.localizedName())) for device in found)
