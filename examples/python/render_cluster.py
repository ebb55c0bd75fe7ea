"""Does what render_folder.py does, on the workers of a Dask cluster. They must all see both folders."""

import argparse

import distributed
import raykiln
import render_folder


def render_on_worker(job: render_folder.Job, device: str) -> str | None:
    # Each of a worker's threads keeps a session, and with it the kernels, from model to model.
    state = distributed.worker.thread_state
    if not hasattr(state, "raykiln_session"):
        state.raykiln_session = raykiln.Session(raykiln.Scene(), device)
    return render_folder.render_model(state.raykiln_session, job)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    render_folder.add_options(parser)
    parser.add_argument("--scheduler", required=True, help="its address, such as tcp://127.0.0.1:8786")
    options = parser.parse_args()
    jobs = render_folder.find_jobs(options)
    done = 0
    with distributed.Client(options.scheduler) as client:
        client.upload_file(render_folder.__file__)
        futures = {client.submit(render_on_worker, job, options.device, pure=False): job for job in jobs}
        for future in distributed.as_completed(futures):
            try:
                failure = future.result()
            except distributed.KilledWorker:
                failure = "its workers died, perhaps for lack of memory"
            done += render_folder.report(futures[future], failure)
    print(f"{done} of {len(jobs)} models rendered")


if __name__ == "__main__":
    main()
