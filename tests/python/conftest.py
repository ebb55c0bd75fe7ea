import pytest
import raykiln


@pytest.fixture(scope="session", params=["cpu", "opencl_gpu", "cuda"])
def device(request):
    api, is_gpu = {"cpu": ("opencl", False), "opencl_gpu": ("opencl", True), "cuda": ("cuda", True)}[
        request.param
    ]
    found = [one.id for one in raykiln.devices() if one.id.startswith(api) and one.is_gpu == is_gpu]
    return found[0] if found else pytest.skip(f"no {request.param} device")


@pytest.fixture(scope="session")
def shared_session(device):
    with raykiln.Session(raykiln.Scene(), device) as opened:
        yield opened


@pytest.fixture
def session(shared_session):
    """With an empty scene under a white sky, seen from +Z."""
    shared_session.scene = raykiln.Scene()
    shared_session.scene.update(
        {"environment.color": 1, "camera": {"position": [0, 0, 4], "target": [0, 0, 0]}}
    )
    return shared_session
